executable('guard_bench', 'guard.c', dependencies: internals, build_by_default: false)

subdir('report')
