library_sources += files(
  'askdb.c',
  'diagnose.c',
  'metrics.c',
  'tables.c',
)
