executable('guard_bench', 'guard.c', dependencies: internals, build_by_default: false)
executable('search_bench', 'search.c', dependencies: internals, build_by_default: false)

subdir('report')
