library_sources += files(
  'describe.c',
  'filters.c',
  'fit.c',
  'links.c',
  'names.c',
  'operations.c',
  'phrasing.c',
  'placing.c',
  'shape.c',
)
