library_sources += files(
  'hidden.c',
  'joins.c',
  'layout.c',
  'nearest.c',
  'search.c',
  'search_words.c',
  'vectors.c',
  'vectors_cache.c',
  'words.c',
)
