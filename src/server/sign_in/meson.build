program_dependencies += [dependency('libjwt', version: ['>= 1.10', '< 3']), dependency('libcrypto', version: '>= 3.0')]
program_sources += files(
  'accounts.c',
  'codes.c',
  'keys.c',
  'mailer.c',
  'passes.c',
  'people.c',
  'routes.c',
  'signed.c',
  'throttle.c',
)
program_sources += embed.process('sign_in_openapi.json')
