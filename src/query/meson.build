library_sources += files(
  'executor.c',
  'hints.c',
  'samples.c',
  'snapshot.c',
)
