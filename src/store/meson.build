library_sources += files(
  'history.c',
  'location.c',
  'migrate.c',
  'readings.c',
  'sqlite.c',
  'store.c',
)
library_sources += embed.process('migrations/store_1.ddl', 'migrations/store_2.ddl')
