library_sources += files(
  'hidden.c',
  'layout.c',
  'nearest.c',
  'words.c',
)
