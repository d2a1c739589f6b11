program_dependencies += [
  dependency('libmicrohttpd', version: '>= 0.9.75'),
  dependency('libsodium'),
]
program_sources += files(
  'asking.c',
  'core.c',
  'exposure.c',
  'flights.c',
  'gate.c',
  'monitor.c',
  'outbox.c',
  'request.c',
  'router.c',
  'serve.c',
  'transport.c',
  'validate.c',
  'workers.c',
)
program_sources += embed.process('core_openapi.json')

foreach part : ['state', 'sign_in', 'connect', 'api', 'compat', 'mcp', 'page']
  subdir(part)
endforeach
