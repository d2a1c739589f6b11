foreach name : [
  'dotenv_properties',
  'engine_driver',
  'figure_properties',
  'guard_properties',
  'json_properties',
  'metrics_properties',
  'sql_properties',
  'stream_properties',
  'url_properties',
]
  executable(name, 'unit' / name + '.c', dependencies: internals)
endforeach

# These two see what a user of the shared library sees.
executable(
  'library',
  'unit/library.c',
  include_directories: public_headers,
  link_with: library,
  dependencies: [glib, dependency('threads')],
)
executable('example', '../examples/ask.c', include_directories: public_headers, link_with: library)
