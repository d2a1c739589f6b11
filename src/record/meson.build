library_sources += files(
  'changes.c',
  'foreign_trace.c',
  'recorder.c',
  'replay.c',
  'trace_files.c',
)
