library_sources += files(
  'conventions.c',
  'cost.c',
  'databases.c',
  'engine.c',
  'grants.c',
  'pool.c',
  'schema.c',
  'subqueries.c',
  'url.c',
)
foreach engine : ['sqlite', 'postgres', 'mysql', 'clickhouse']
  subdir(engine)
endforeach
