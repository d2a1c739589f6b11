engine_flags += '-DHAVE_CLICKHOUSE'
library_sources += files(
  'catalog.c',
  'clickhouse.c',
  'dialect.c',
  'errors.c',
  'http.c',
  'options.c',
  'rows.c',
)
# The MySQL engine shares these.
library_sources += files('../databases.c', '../wire.c')
