library_sources += files(
  'annotate.c',
  'contents.c',
  'fields.c',
  'knowledge.c',
  'lexicon.c',
  'marks.c',
  'metrics_file.c',
  'notes_file.c',
  'phrases.c',
  'readings.c',
  'saving.c',
  'verified.c',
)
