library_sources += files(
  'askdb.c',
  'diagnose.c',
  'tables.c',
)
