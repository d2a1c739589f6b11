library_sources += files(
  'dialect.c',
  'equivalents.c',
  'extract.c',
  'lexer.c',
  'prose.c',
  'rules.c',
  'statement.c',
  'syntax.c',
)
