executable('guard_bench', 'guard.c', dependencies: internals, build_by_default: false)
executable('search_bench', 'search.c', dependencies: internals, build_by_default: false)

executable(
  'checks_bench',
  'checks.c',
  dependencies: internals,
  link_args: '-Wl,--wrap=executor_probe',
  build_by_default: false,
)

subdir('report')
