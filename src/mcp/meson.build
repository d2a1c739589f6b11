program_sources += files('calls.c', 'lookups.c', 'message.c', 'pipe.c', 'protocol.c', 'tools.c')
program_sources += embed.process('mcp_tools.json')
