program_sources += files('accounts.c', 'routes.c')
