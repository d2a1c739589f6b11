fuzz_sources = files(
  'databases.c',
  'driver.c',
  'figures.c',
  'files.c',
  'growth.c',
  'guard.c',
  'mcp.c',
  'mend.c',
  'sql.c',
  'streams.c',
  'url.c',
  'variants.c',
)

if get_option('fuzz')
  executable(
    'fuzz',
    fuzz_sources + sources_below_server + files('../../src/server/state/redis_url.c'),
    # The stack's depth is left out of the coverage because it differs between runs.
    c_args: engine_flags + ['-fsanitize=fuzzer-no-link', '-fno-sanitize-coverage=stack-depth'],
    c_pch: 'pch/libraries.h',
    link_args: '-fsanitize=fuzzer',
    dependencies: [internals.partial_dependency(includes: true), dependencies],
  )
else
  # Never built: it gives clang-tidy the commands for these files.
  static_library('fuzz', fuzz_sources, dependencies: internals, build_by_default: false)
endif
