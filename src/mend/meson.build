library_sources += files('columns.c', 'edits.c', 'grouping.c', 'joins.c', 'likeness.c', 'mend.c', 'routes.c')
