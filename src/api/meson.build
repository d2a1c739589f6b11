library_sources += files(
  'askdb.c',
  'diagnose.c',
  'history.c',
  'metrics.c',
  'sql.c',
  'tables.c',
)
