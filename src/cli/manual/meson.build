# Not sanitized: it only runs during the build.
fill_template = executable(
  'fill_template',
  'fill_template.c',
  '../usage.c',
  include_directories: '../..',
  dependencies: glib,
  override_options: ['b_sanitize=none'],
)

foreach name, folder : {
  'askdb.1': get_option('mandir') / 'man1',
  'askdb.bash': get_option('datadir') / 'bash-completion/completions',
  '_askdb': get_option('datadir') / 'zsh/site-functions',
  'askdb.fish': get_option('datadir') / 'fish/vendor_completions.d',
}
  custom_target(
    input: name + '.in',
    output: name,
    command: [fill_template, '@INPUT@', '@OUTPUT@'],
    install: true,
    install_dir: folder,
  )
endforeach
