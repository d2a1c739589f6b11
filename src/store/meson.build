library_sources += files(
  'connections.c',
  'history.c',
  'location.c',
  'migrate.c',
  'on_server.c',
  'readings.c',
  'sqlite.c',
  'store.c',
  'writes.c',
)
if libpq.found()
  library_sources += files('postgres.c')
endif
library_sources += embed.process('migrations/store_1.ddl', 'migrations/store_2.ddl')
