library_sources += files(
  'digest.c',
  'figures.c',
  'wording.c',
)
