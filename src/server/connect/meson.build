program_sources += files('routes.c', 'sessions.c')
