project(
  'askdb',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['c_std=c17', 'warning_level=2', 'buildtype=debugoptimized', 'b_pie=true'],
)

compiler = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DASKDB_VERSION="@0@"'.format(meson.project_version()),
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-Wshadow',
  '-Wconversion',
  '-Wmissing-prototypes',
  '-Wno-sign-conversion',
  '-Wno-missing-field-initializers',
  '-fstack-protector-strong',
  language: 'c',
)

glib = dependency('glib-2.0', version: '>= 2.74', include_type: 'system')
sqlite = dependency('sqlite3', version: '>= 3.37')
jansson = dependency('jansson', version: '>= 2.11')
dependencies = [
  glib,
  sqlite,
  jansson,
  dependency('libcurl', version: '>= 7.87'),
  dependency('yaml-0.1'),
  compiler.find_library('pg_query', has_headers: 'pg_query.h'),
  compiler.find_library('stemmer', has_headers: 'libstemmer.h'),
  dependency('threads'),
  compiler.find_library('m', required: false),
]
public_headers = include_directories('include')

# Not sanitized: it only runs during the build.
embed_tool = executable(
  'embed',
  'tools/embed.c',
  dependencies: [glib, sqlite],
  override_options: ['b_sanitize=none'],
)
embed = generator(
  embed_tool,
  output: 'embedded_@BASENAME@.c',
  arguments: ['embedded_@BASENAME@', '@INPUT@', '@OUTPUT@'],
)

subdir('src')

# The program carries the library inside it, so that it is one file to install.
executable(
  'askdb',
  cli_sources + program_sources,
  c_args: '-DLIBEDIT_SONAME="@0@"'.format(libedit_soname),
  dependencies: [internals, libedit.partial_dependency(compile_args: true), program_dependencies],
  install: true,
)

library_parts = {
  'link_whole': core,
  'link_args': '-Wl,--version-script=' + meson.project_source_root() / 'src/api/askdb.map',
  'link_depends': files('src/api/askdb.map'),
  'dependencies': dependencies,
}
if get_option('wheel')
  subdir('python')
else
  library = shared_library(
    'askdb',
    kwargs: library_parts,
    version: meson.project_version(),
    install: true,
  )
  install_headers('include/askdb.h')
  import('pkgconfig').generate(
    name: 'askdb',
    description: 'Ask a database a question in plain language',
    libraries: ['-L${libdir}', '-laskdb'],
  )
endif

subdir('bench')

if get_option('tests')
  subdir('tests')
endif
if get_option('tests') or get_option('fuzz')
  subdir('tests/fuzz')
endif
