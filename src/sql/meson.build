library_sources += files(
  'dialect.c',
  'equivalents.c',
  'extract.c',
  'lexer.c',
  'names.c',
  'prose.c',
  'rewrite.c',
  'rules.c',
  'statement.c',
  'syntax.c',
  'tokens.c',
  'tree.c',
)
