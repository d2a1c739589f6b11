engine_flags += '-DHAVE_CLICKHOUSE'
library_sources += files(
  'access.c',
  'catalog.c',
  'clickhouse.c',
  'dialect.c',
  'errors.c',
  'http.c',
  'options.c',
  'plan.c',
  'profile.c',
  'rows.c',
)
# The MySQL engine shares these.
library_sources += files('../databases.c', '../grants.c', '../wire.c')
