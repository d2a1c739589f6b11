program_sources += files(
  'browsing.c',
  'conversations.c',
  'questions.c',
  'routes.c',
  'statements.c',
  'turns.c',
)
program_sources += embed.process('api_openapi.json')
