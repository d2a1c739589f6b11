libjwt = dependency('libjwt', version: ['>= 1.10', '< 3'])
libcrypto = dependency('libcrypto', version: '>= 3.0')
id_token_sources = files('id_token.c', 'keys.c', 'people.c', 'signed.c')

program_dependencies += [libjwt, libcrypto]
program_sources += id_token_sources
program_sources += files(
  'accounts.c',
  'codes.c',
  'mailer.c',
  'passes.c',
  'provider.c',
  'proxies.c',
  'routes.c',
  'throttle.c',
  'visits.c',
)
program_sources += embed.process('sign_in_openapi.json')

if get_option('tests')
  executable(
    'read_id_token',
    meson.project_source_root() / 'tests/oidc/read_id_token.c',
    id_token_sources,
    dependencies: [internals, program_dependencies],
  )
endif
