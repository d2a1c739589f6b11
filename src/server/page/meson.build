program_sources += files('routes.c')
