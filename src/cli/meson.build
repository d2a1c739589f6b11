cli_sources = files(
  'aligned.c',
  'arguments.c',
  'ask.c',
  'chart.c',
  'chat.c',
  'check.c',
  'commands.c',
  'consent.c',
  'doctor.c',
  'editor.c',
  'failure.c',
  'grid.c',
  'history.c',
  'main.c',
  'replay.c',
  'signals.c',
  'sql.c',
  'status.c',
  'tables.c',
  'terminal.c',
  'verbose.c',
  'view.c',
)
cli_sources += embed.process('help.txt')

# The chat loads libedit by this name, which differs between systems.
libedit = dependency('libedit')
libedit_soname = run_command(
  'objdump',
  '-p',
  libedit.get_variable('libdir') / 'libedit.so',
  check: true,
).stdout().split('SONAME')[1].split()[0]
