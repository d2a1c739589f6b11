library_sources += files(
  'cost.c',
  'engine.c',
  'pool.c',
  'schema.c',
  'url.c',
)
foreach engine : ['sqlite', 'postgres', 'mysql', 'clickhouse']
  subdir(engine)
endforeach
