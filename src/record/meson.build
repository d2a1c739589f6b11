library_sources += files(
  'changes.c',
  'foreign_trace.c',
  'replay.c',
  'trace.c',
  'trace_files.c',
)
