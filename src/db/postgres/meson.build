libpq = dependency('libpq', version: '>= 14', required: get_option('postgres'), include_type: 'system')
if libpq.found()
  dependencies += libpq
  engine_flags += '-DHAVE_POSTGRES'
  library_sources += files(
    'access.c',
    'catalog.c',
    'dialect.c',
    'errand.c',
    'errors.c',
    'open.c',
    'options.c',
    'plan.c',
    'postgres.c',
    'rows.c',
    'session.c',
  )
  library_sources += embed.process(
    'queries/postgres_access.pgsql',
    'queries/postgres_columns.pgsql',
    'queries/postgres_definitions.pgsql',
    'queries/postgres_enums.pgsql',
    'queries/postgres_fingerprint.pgsql',
    'queries/postgres_keys.pgsql',
    'queries/postgres_routines.pgsql',
    'queries/postgres_settings.pgsql',
    'queries/postgres_sizes.pgsql',
    'queries/postgres_tables.pgsql',
  )
endif
