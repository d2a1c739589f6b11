program_sources += files(
  'folders.c',
  'handles.c',
  'hosts.c',
  'opening.c',
  'permit.c',
  'records.c',
  'routes.c',
  'sessions.c',
)
program_sources += embed.process('connect_openapi.json')
