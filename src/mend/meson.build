library_sources += files('columns.c', 'edits.c', 'joins.c', 'likeness.c', 'mend.c', 'routes.c')
