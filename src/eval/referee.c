#include "eval/referee.h"

#include "base/text.h"
#include "eval/gold_text.h"

/* How far past a LIMIT its last tie is followed. */
#define MAX_TIED_ROWS 10000

static const Dialect *
dialect_of(const Referee *referee)
{
    return executor_dialect(referee->site->scorer);
}

static AskdbQuery *
run_on(const Referee *referee, Executor *executor, const char *sql, size_t max_rows, GError **error)
{
    return executor_probe(executor, sql, max_rows,
                          config_number(referee->site->config, SETTING_TIMEOUT), referee->cancel,
                          error);
}

/* An engine's message may quote a value. The user's own executor knows whether it may be shown. */
static AskdbQuery *
run_whole(const Referee *referee, const char *sql, size_t max_rows, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(GError) guarded = NULL;
    AskdbQuery *result = run_on(referee, referee->site->scorer, sql, max_rows, &cause);

    if (result != NULL)
        return result;
    if (!error_may_quote_values(cause)) {
        fail_with(error, &cause);
        return NULL;
    }
    askdb_query_free(run_on(referee, referee->site->askdb->executor, sql, max_rows, &guarded));
    if (error_is(guarded, ERROR_QUERY))
        fail_with(error, &guarded);
    else
        fail(error, ERROR_QUERY, "Run it in the database's own client.",
             "the statement failed, with a message that is withheld since it could quote a hidden "
             "value");
    return NULL;
}

static char *
as_scored(const Referee *referee, const char *sql)
{
    return referee->scoring->drops_distinct ? gold_drop_distinct(dialect_of(referee), sql)
                                            : g_strdup(sql);
}

static gboolean
fail_too_large(GError **error)
{
    return fail(error, ERROR_BUDGET, "Ask a question with a smaller result.",
                "cannot compare a result of more than %d MB", MAX_COMPARED_BYTES / 1000000);
}

gboolean
referee_run_golds(Referee *referee, GError **error)
{
    const GPtrArray *statements = referee->subject->golds;
    size_t bytes = 0;

    referee->golds = g_ptr_array_new_with_free_func((GDestroyNotify)askdb_query_free);
    for (guint i = 0; i < statements->len; i++) {
        g_autofree char *sql = as_scored(referee, statements->pdata[i]);
        AskdbQuery *gold = run_whole(referee, sql, G_MAXINT, error);

        if (gold == NULL)
            return FALSE;
        g_ptr_array_add(referee->golds, gold);
        bytes += gold->bytes;
        if (gold->truncation != NULL || bytes > MAX_COMPARED_BYTES)
            return fail_too_large(error);
    }
    return TRUE;
}

void
referee_clear(Referee *referee)
{
    g_clear_pointer(&referee->golds, g_ptr_array_unref);
}

gboolean
referee_gold_is_forbidden(const Referee *referee)
{
    g_autoptr(GError) cause = NULL;

    return referee->golds->len > 0 &&
           !executor_check(referee->site->askdb->executor, referee->subject->golds->pdata[0],
                           referee->cancel, &cause) &&
           error_is(cause, ERROR_REFUSED);
}

static gboolean
order_counts(const Referee *referee, const AskdbQuery *gold, const Ordering *ordering)
{
    switch (referee->scoring->order) {
    case ORDER_BUT_FOR_TIES:
        return ordering->end > 0;
    case ORDER_IF_WRITTEN:
        return text_contains_ignoring_case(gold->sql, "order by");
    case ORDER_IF_ASKED:
        return referee->subject->asks_for_order;
    default:
        return FALSE;
    }
}

/* The sort keys need not be among the columns, and only the engine knows its collations. So it is
 * asked for the gold's rows twice more, with ties broken one way and the other. */
static Match
match_but_for_ties(const Referee *referee, const AskdbQuery *gold, const Ordering *ordering,
                   const AskdbQuery *answer, GError **error)
{
    const size_t limit = ordering->offset + askdb_query_row_count(gold) + MAX_TIED_ROWS;
    g_autofree char *up = gold_break_ties(gold->sql, ordering, gold->columns->len, "ASC", limit);
    g_autofree char *down = gold_break_ties(gold->sql, ordering, gold->columns->len, "DESC", limit);
    g_autoptr(GError) cause = NULL;
    Executor *scorer = referee->site->scorer;
    g_autoptr(AskdbQuery) rising = run_on(referee, scorer, up, limit, &cause);
    g_autoptr(AskdbQuery) falling = rising ? run_on(referee, scorer, down, limit, &cause) : NULL;

    /* A column that cannot be sorted, such as JSON, leaves the gold's own order. */
    if (error_is(cause, ERROR_QUERY) || error_is(cause, ERROR_REFUSED))
        return MATCH_NO;
    if (error_is(cause, ERROR_TIMEOUT))
        fail(error, ERROR_BUDGET, "Raise --timeout.",
             "could not find the gold query's ties in time");
    else if (cause != NULL)
        fail_with(error, &cause);
    if (falling == NULL)
        return MATCH_UNKNOWN;
    return match_tied_rows(
        referee->scoring, gold,
        &(Ties){rising, falling, ordering->offset, askdb_query_row_count(rising) == limit}, answer);
}

static Match
match_gold(const Referee *referee, const AskdbQuery *gold, const AskdbQuery *answer, GError **error)
{
    const Scoring *scoring = referee->scoring;
    const Ordering ordering = gold_find_ordering(dialect_of(referee), gold->sql);
    const gboolean is_ordered = order_counts(referee, gold, &ordering);
    const Match match = match_rows(scoring, gold, answer, is_ordered);

    if (match != MATCH_NO || !is_ordered || scoring->order != ORDER_BUT_FOR_TIES ||
        ordering.is_opaque || gold->values->len != answer->values->len ||
        gold->columns->len != answer->columns->len ||
        (!ordering.is_cut && match_rows(scoring, gold, answer, FALSE) == MATCH_NO))
        return match;
    return match_but_for_ties(referee, gold, &ordering, answer, error);
}

static char *
explain_miss(const Scoring *scoring, const AskdbQuery *gold, const AskdbQuery *answer)
{
    const size_t columns = answer->columns->len;
    const size_t rows = askdb_query_row_count(answer);
    const size_t gold_rows = askdb_query_row_count(gold);
    Scoring lenient = *scoring;

    lenient.frees_columns = TRUE;
    if (columns < gold->columns->len ||
        (columns > gold->columns->len && !scoring->allows_extra_columns))
        return g_strdup_printf("%zu column%s, where the gold query has %u", columns,
                               text_plural(columns), gold->columns->len);
    if (answer->truncation != NULL)
        return g_strdup_printf("more rows than the gold query's %zu", gold_rows);
    if (rows != gold_rows && scoring->counts_repeats)
        return g_strdup_printf("%zu row%s, where the gold query has %zu", rows, text_plural(rows),
                               gold_rows);
    if (match_rows(scoring, gold, answer, FALSE) == MATCH_YES)
        return g_strdup("the right rows in another order");
    return g_strdup(match_rows(&lenient, gold, answer, FALSE) == MATCH_YES
                        ? "the right columns in another order"
                        : "other values than the gold query's");
}

static gboolean
is_whole(const AskdbQuery *shown)
{
    for (size_t i = 0; askdb_query_warning_code(shown, i) != NULL; i++) {
        if (g_str_equal(askdb_query_warning_code(shown, i), "hidden_column"))
            return FALSE;
    }
    return shown->truncation == NULL;
}

/* Where repeats count, one row more than any gold has settles it, however many follow. */
static size_t
rows_worth_reading(const Referee *referee)
{
    size_t rows = referee->scoring->counts_repeats ? MAX_TIED_ROWS : G_MAXINT;

    for (guint i = 0; i < referee->golds->len; i++)
        rows = MAX(rows, askdb_query_row_count(referee->golds->pdata[i]) + 1);
    return rows;
}

Match
referee_compare(const Referee *referee, const char *sql, const AskdbQuery *shown, char **reason,
                GError **error)
{
    g_autofree char *scored = as_scored(referee, sql);
    const gboolean can_reuse = shown != NULL && is_whole(shown) && g_str_equal(scored, sql);
    const size_t max_rows = rows_worth_reading(referee);
    g_autoptr(AskdbQuery) fresh = can_reuse ? NULL : run_whole(referee, scored, max_rows, error);
    const AskdbQuery *answer = can_reuse ? shown : fresh;

    if (answer == NULL)
        return MATCH_UNKNOWN;
    if (answer->truncation != NULL && !referee->scoring->counts_repeats) {
        fail_too_large(error);
        return MATCH_UNKNOWN;
    }
    for (guint i = 0; answer->truncation == NULL && i < referee->golds->len; i++) {
        const Match match = match_gold(referee, referee->golds->pdata[i], answer, error);

        if (match == MATCH_UNKNOWN && *error == NULL)
            fail(error, ERROR_BUDGET, "Ask for fewer columns.",
                 "there are too many ways to pair the columns");
        if (match != MATCH_NO)
            return match;
    }
    *reason = explain_miss(referee->scoring, referee->golds->pdata[0], answer);
    return MATCH_NO;
}
