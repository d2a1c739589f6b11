program_sources += files('limits.c', 'state.c')
