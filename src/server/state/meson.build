program_dependencies += dependency('hiredis', version: '>= 0.14', include_type: 'system')
program_sources += files(
  'claims.c',
  'in_redis.c',
  'in_store.c',
  'limits.c',
  'recent.c',
  'redis.c',
  'redis_link.c',
  'redis_url.c',
  'state.c',
)
