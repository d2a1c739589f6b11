library_sources += files(
  'askdb.c',
  'diagnose.c',
  'metrics.c',
  'sql.c',
  'tables.c',
)
