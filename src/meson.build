library_sources = []
engine_flags = []
layers = ['base', 'sql', 'db', 'store', 'llm', 'catalog', 'knowledge', 'guard', 'query']
foreach layer : layers + ['checks', 'mend', 'fit', 'report', 'record', 'agent', 'api']
  subdir(layer)
endforeach

core = static_library(
  'askdb-core',
  library_sources,
  c_args: engine_flags,
  include_directories: public_headers,
  dependencies: dependencies,
  gnu_symbol_visibility: 'hidden',
)
internals = declare_dependency(
  link_with: core,
  include_directories: [public_headers, include_directories('.')],
  dependencies: dependencies,
)

program_sources = []
program_dependencies = []
subdir('eval')
subdir('mcp')
eval_and_mcp_sources = program_sources
subdir('server')
subdir('cli')
