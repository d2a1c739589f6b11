library_sources += files(
  'dates.c',
  'digest.c',
  'figures.c',
  'numerals.c',
  'old_figures.c',
  'shape.c',
  'sufficiency.c',
  'wording.c',
  'words.c',
)
library_sources += embed.process('cues.txt')
