/* match.h: whether two results hold the same rows, under a set of rules. No I/O. */
#pragma once

#include "base/result.h"

typedef enum {
    ORDER_IGNORED,
    ORDER_BUT_FOR_TIES, /* with an outermost ORDER BY */
    ORDER_IF_WRITTEN,   /* with ORDER BY anywhere */
    ORDER_IF_ASKED,     /* by the question's words */
} OrderRule;

typedef struct {
    const char *name;
    OrderRule order;
    gboolean counts_repeats;
    gboolean frees_columns; /* they may come in any order */
    gboolean allows_extra_columns;
    gboolean is_tolerant;
    gboolean drops_distinct;
    gboolean ignores_columns_when_empty;
} Scoring;

typedef enum {
    MATCH_NO,
    MATCH_YES,
    MATCH_UNKNOWN,
} Match;

/* NULL names the default. */
const Scoring *scoring_find(const char *name, GError **error);

/* MATCH_UNKNOWN means that there were too many ways to pair the columns. */
Match match_rows(const Scoring *scoring, const AskdbQuery *gold, const AskdbQuery *answer,
                 gboolean is_ordered);

/* A gold query's rows from its very first, with its ties broken one way and then the other. */
typedef struct {
    const AskdbQuery *rising;
    const AskdbQuery *falling;
    size_t offset;     /* where the gold's own rows start */
    gboolean has_more; /* both were cut short */
} Ties;

/* Whether @answer is an order in which the engine might have given @gold. */
Match match_tied_rows(const Scoring *scoring, const AskdbQuery *gold, const Ties *ties,
                      const AskdbQuery *answer);
