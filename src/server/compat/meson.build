program_sources += files(
  'data_analyst.c',
  'draft.c',
  'objects.c',
  'plan.c',
  'plotly.c',
  'prose.c',
  'querymind.c',
  'routes.c',
  'safety.c',
  'sql_agent.c',
  'stages.c',
  'telling.c',
)
program_sources += embed.process('compat_openapi.json')
