program_sources += files('routes.c')
program_sources += embed.process(
  'docs_page.html',
  'docs_script.js',
  'docs_style.css',
  'page_openapi.json',
)
