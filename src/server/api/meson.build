program_sources += files('routes.c')
program_sources += embed.process('api_openapi.json')
