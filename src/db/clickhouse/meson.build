engine_flags += '-DHAVE_CLICKHOUSE'
library_sources += files(
  'access.c',
  'catalog.c',
  'clickhouse.c',
  'dialect.c',
  'errors.c',
  'http.c',
  'options.c',
  'plan.c',
  'profile.c',
  'rows.c',
)
