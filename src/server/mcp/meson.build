program_sources += files('routes.c')
program_sources += embed.process('mcp_openapi.json')
