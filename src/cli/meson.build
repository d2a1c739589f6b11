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
  'document.c',
  'editor.c',
  'eval.c',
  'eval_report.c',
  'failure.c',
  'grid.c',
  'help.c',
  'history.c',
  'main.c',
  'markdown.c',
  'output_file.c',
  'replay.c',
  'signals.c',
  'sql.c',
  'status.c',
  'tables.c',
  'terminal.c',
  'usage.c',
  'verbose.c',
  'view.c',
)

# The chat loads libedit by this name, which differs between systems.
libedit = dependency('libedit')
libedit_soname = run_command(
  'objdump',
  '-p',
  libedit.get_variable('libdir') / 'libedit.so',
  check: true,
).stdout().split('SONAME')[1].split()[0]

subdir('manual')
