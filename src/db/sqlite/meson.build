library_sources += files(
  'catalog.c',
  'dialect.c',
  'errors.c',
  'guard.c',
  'open.c',
  'sqlite.c',
  'watchdog.c',
)
library_sources += embed.process('demo.sql')
