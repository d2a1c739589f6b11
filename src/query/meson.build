library_sources += files(
  'executor.c',
  'executor_schema.c',
  'finder.c',
  'hints.c',
  'profiler.c',
  'snapshot.c',
  'snapshot_file.c',
  'snapshot_scope.c',
)
