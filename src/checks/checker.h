/* checker.h: what the checks share while they look at one statement.
 *
 * The tree raises a suspicion. Keys, profiles and the result itself may clear it, and a probe
 * confirms what is left. Every string that these functions return lives as long as the outline. */
#pragma once

#include "checks/keys.h"
#include "query/executor.h"

/* The most rows that a probe returns. */
#define MAX_PROBED_ROWS 2000
#define MAX_SORT_KEYS 16

/* A block's top rows and a few more, with their sort keys. */
typedef struct {
    const AskdbQuery *rows; /* NULL when they could not be had */
    size_t field_count;
    size_t key_count;
    size_t keys[MAX_SORT_KEYS]; /* their columns */
} Ranking;

typedef struct {
    Outline *outline;
    const Traits *traits;
    AskdbQuery *result;
    Executor *executor;
    const AskdbCancel *cancel;
    double seconds_left;
    gboolean has_probes;
    GHashTable *probes; /* results by their SQL; NULL for one that failed */
    GArray *edits;      /* for the next probe */
    GPtrArray *blamed;  /* of Expr: each has had its warning */
    Ranking ranking;    /* of the whole statement, if its own run gave that */

    /* Of the check that runs. */
    const char *code;
    guint warnings_left;
    guint probes_left;
    gboolean lacked_time; /* for one of its probes, or the cost gate stopped one */
} Checker;

/* checker.c */

void checker_warn(Checker *checker, const Expr *blamed, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
gboolean is_blamed(const Checker *checker, const Expr *expr);
/* Sets has_rows in each block for which the result shows it. */
void mark_blocks_with_rows(const Checker *checker);
/* Whether the result shows that some row met @test. */
gboolean was_met(const Expr *test);
/* The result's column that shows @expr, also through queries; or -1. */
int find_shown(const Checker *checker, const Expr *expr);
/* For a warning: on one line, and short. */
const char *show_expr(Checker *checker, const Expr *expr);
const char *show_column(Checker *checker, const Expr *stored);
const char *show_text(Checker *checker, const char *text);
/* Whether a warning may quote values of a column that is not hidden. */
gboolean may_quote(const Table *table, const Column *column);

/* probe_sql.c: parts of the statement, as SQL for a probe. */

/* Until the next probe has run, @span is written as @text, or followed by it. */
void edit_replace(Checker *checker, Span span, const char *text);
void edit_append(Checker *checker, const Token *token, const char *text);
void edits_init(Checker *checker);
const char *sql_of_span(Checker *checker, Span span);
/* Without aliases, so that it can stand in any clause. */
const char *sql_of(Checker *checker, const Expr *expr);
const char *sql_of_name(Checker *checker, const char *name);
const char *sql_of_string(Checker *checker, const char *text);
const char *sql_of_table(Checker *checker, const Table *table);
const char *sql_of_column(Checker *checker, const Input *input, const char *name);
/* FROM and WHERE, with a space before each. */
const char *sql_of_rows(Checker *checker, const Block *block);
/* The WITH that @block needs, with a space after it; or "". */
const char *sql_of_with(Checker *checker, const Block *block);

/* probe.c: each gives NULL when the probe cannot run, is refused, fails or has no time. */

/* Whether the statement that gave @rows is quick enough for its work to be done again. */
gboolean probe_may_repeat(const Checker *checker, const AskdbQuery *rows);
/* A statement on tables alone. */
const AskdbQuery *probe_tables(Checker *checker, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* One that quotes parts of @block. */
const AskdbQuery *probe_in(Checker *checker, const Block *block, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* @block itself, with the columns in @more, each after a comma, following its own. */
const AskdbQuery *probe_block(Checker *checker, const Block *block, const char *more);
/* Whether the probe ran, and found rows or found none. */
gboolean rows_exist(const AskdbQuery *rows);
gboolean rows_are_absent(const AskdbQuery *rows);
/* In the first row; 0 without one. */
double rows_number(const AskdbQuery *rows, size_t column);
/* Some values of a table's column, as Value: from its profile, or else from its first rows. */
GArray *sample_column(Checker *checker, const Expr *stored);

/* The checks, each in the file of its name. */
void check_date_format(Checker *checker);
void check_fan_out(Checker *checker);
void check_integer_division(Checker *checker);
void check_last_day_dropped(Checker *checker);
void check_outer_join_cancelled(Checker *checker);
void check_quoted_name_as_text(Checker *checker);
void check_text_number(Checker *checker);
void check_ungrouped_column(Checker *checker);
void check_unknown_value(Checker *checker);
void check_unrelated_join(Checker *checker);
/* subqueries.c */
void check_many_row_subquery(Checker *checker);
void check_not_in_null(Checker *checker);
/* top_rows.c */
void check_limit_cuts_tie(Checker *checker);
void check_null_sorts_first(Checker *checker);
/* Runs the statement with a few more rows, where that spares those two their probe, and sets the
 * checker's ranking. FALSE if the statement is still to be run as written. */
gboolean run_past_limit(Checker *checker, size_t max_rows, GError **error);
