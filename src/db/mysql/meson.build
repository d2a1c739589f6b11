mariadb = dependency(
  'libmariadb',
  version: '>= 3.3',
  required: get_option('mysql'),
  include_type: 'system',
)
if mariadb.found()
  dependencies += mariadb
  engine_flags += '-DHAVE_MYSQL'
  library_sources += files(
    'access.c',
    'catalog.c',
    'dialect.c',
    'errors.c',
    'mysql.c',
    'open.c',
    'option_files.c',
    'options.c',
    'plan.c',
    'plan_text.c',
    'session.c',
    'values.c',
  )
endif
