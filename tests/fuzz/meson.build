fuzz_sources = eval_and_mcp_sources + files(
  '../../src/server/state/redis_url.c',
  'databases.c',
  'figures.c',
  'files.c',
  'guard.c',
  'mcp.c',
  'mend.c',
  'sql.c',
  'streams.c',
  'targets.c',
  'url.c',
)

if get_option('fuzz')
  executable(
    'fuzz',
    ['driver.c'] + fuzz_sources + library_sources,
    # Tracing comparisons took two fifths of the time, and the stack's depth counts each deeper
    # nesting as new coverage.
    c_args: engine_flags + [
      '-fsanitize=fuzzer-no-link',
      '-fno-sanitize-coverage=trace-cmp,stack-depth',
    ],
    c_pch: 'pch/libraries.h',
    link_args: '-fsanitize=fuzzer',
    dependencies: [internals.partial_dependency(includes: true), dependencies],
  )
else
  executable('growth', ['growth.c'] + fuzz_sources, dependencies: internals, build_by_default: false)
  # Never built: it gives clang-tidy the file's command.
  static_library('driver', 'driver.c', dependencies: internals, build_by_default: false)
endif
