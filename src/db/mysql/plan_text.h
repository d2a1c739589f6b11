/* plan_text.h: what MySQL's plan leaves out, and only a statement's text tells. */
#pragma once

#include "sql/dialect.h"

typedef struct {
    double outer_limit;  /* the rows after which the outermost SELECT stops */
    gboolean has_lookup; /* the statement compares something with a constant */
    gboolean has_test;   /* it has an IN or EXISTS subquery, which ends at its first match */
} Clues;

Clues my_read_clues(const Dialect *dialect, const char *sql);

/* The numbers, as guint, of the SELECTs whose rows make up the subquery that starts with SELECT
 * @number. None if it groups, sums or drops duplicates, or is a view's. @rewritten is the note that
 * follows EXPLAIN, in which a comment numbers each SELECT. */
GArray *my_find_plain_selects(const Dialect *dialect, const char *rewritten, guint number);
