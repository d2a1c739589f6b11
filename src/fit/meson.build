library_sources += files(
  'both.c',
  'describe.c',
  'filters.c',
  'fit.c',
  'links.c',
  'names.c',
  'operations.c',
  'phrasing.c',
  'placing.c',
  'shape.c',
  'slips.c',
)
