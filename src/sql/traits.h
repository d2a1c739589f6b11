/* traits.h: what each engine does with SQL that another would reject or read otherwise. The
 * checks read these; all FALSE is the standard's behaviour. */
#pragma once

#include <glib.h>

typedef struct {
    gboolean truncates_division;
    gboolean has_loose_types;     /* any column may hold any value, and dates are text */
    gboolean compares_as_numbers; /* text, when the other side is a number */
    gboolean takes_bad_dates;     /* a date that it cannot read is no error */
    gboolean takes_first_row;     /* of a subquery that stands for one value */
    gboolean takes_bare_columns;  /* beside an aggregate */
    gboolean follows_extreme_row; /* beside a single MIN or MAX, they come from its row */
    gboolean takes_names_as_text; /* in double quotes, when they name nothing */
    gboolean sorts_null_lowest;   /* with neither of these, NULL is last in both directions */
    gboolean sorts_null_highest;
    gboolean skips_null_in_sets;  /* of IN */
    gboolean fills_outer_rows;    /* with 0 and '', not with NULL */
    const char *row_id;           /* tells the rows of any stored table apart; or NULL */
    const char *lower;            /* the function */
    const char *other_aggregates; /* for list_matches() */
} Traits;
