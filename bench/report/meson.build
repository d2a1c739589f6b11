executable('report_bench', 'speed.c', dependencies: internals, build_by_default: false)
