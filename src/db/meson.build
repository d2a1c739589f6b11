library_sources += files(
  'engine.c',
  'pool.c',
  'schema.c',
  'sqlite/catalog.c',
  'sqlite/dialect.c',
  'sqlite/errors.c',
  'sqlite/guard.c',
  'sqlite/open.c',
  'sqlite/sqlite.c',
  'sqlite/watchdog.c',
)
library_sources += embed.process('sqlite/demo.sql')
