program_sources += files('pipe.c')
