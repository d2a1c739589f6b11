/* gold_text.h: what scoring reads in a gold query's text, and the variants that it runs. No I/O. */
#pragma once

#include "sql/dialect.h"

/* A statement's outermost ORDER BY. */
typedef struct {
    size_t end;      /* bytes up to the end of its last key; 0 when there is none */
    size_t offset;   /* rows that are skipped */
    gboolean is_cut; /* a LIMIT or its like follows */
    /* Which rows it skips cannot be read: the offset is computed, or the limit is for each group.
     */
    gboolean is_opaque;
} Ordering;

Ordering gold_find_ordering(const Dialect *dialect, const char *sql);
/* @sql with its ties broken by all of its @columns in one @direction, and @limit in place of its
 * own. */
char *gold_break_ties(const char *sql, const Ordering *ordering, size_t columns,
                      const char *direction, size_t limit);
/* As Spider's scorer runs every statement. */
char *gold_drop_distinct(const Dialect *dialect, const char *sql);
