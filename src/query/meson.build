library_sources += files(
  'executor.c',
  'finder.c',
  'hints.c',
  'samples.c',
  'snapshot.c',
)
