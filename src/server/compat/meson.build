program_sources += files(
  'data_analyst.c',
  'draft.c',
  'objects.c',
  'plan.c',
  'plotly.c',
  'querymind.c',
  'routes.c',
  'sql_agent.c',
  'stages.c',
  'telling.c',
)
program_sources += embed.process('compat_openapi.json')
