library_sources += files(
  'describe.c',
  'filters.c',
  'fit.c',
  'links.c',
  'names.c',
  'operations.c',
  'phrasing.c',
  'shape.c',
)
