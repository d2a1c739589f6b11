program_dependencies += dependency('zlib')
program_sources += files('pack.c', 'routes.c')

# `make` builds the page once for all build folders, if it finds Node. So the pack may be absent, or
# appear later. The copy changes only with it, and an unchanged page relinks nothing.
page_pack = custom_target(
  'page.pack',
  output: 'page.pack',
  command: [
    'sh',
    '-c', 'test -f "$0" && from=$0 || from=/dev/null; cmp -s "$from" "$1" || cat "$from" >"$1"',
    meson.project_source_root() / 'web/dist/page.pack',
    '@OUTPUT@',
  ],
  build_always_stale: true,
)
program_sources += embed.process(
  page_pack,
  'docs_page.html',
  'docs_script.js',
  'docs_style.css',
  'missing_page.html',
  'page_openapi.json',
)
