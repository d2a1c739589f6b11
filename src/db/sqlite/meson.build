library_sources += files(
  'catalog.c',
  'declaration.c',
  'dialect.c',
  'errors.c',
  'guard.c',
  'identity.c',
  'open.c',
  'plan.c',
  'sizes.c',
  'sqlite.c',
  'watchdog.c',
)
library_sources += embed.process('demo.sql')
