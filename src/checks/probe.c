/* probe.c: small statements that confirm a suspicion, within the time that they all share. */
#include "checks/checker.h"

#include "base/error.h"

#define SAMPLED_ROWS 500

/* Each gets half of what is left, so that one which is slow leaves time for the other checks. */
static double
next_timeout(const Checker *checker)
{
    return checker->probes_left > 0 ? checker->seconds_left / 2 : 0;
}

static const AskdbQuery *
run(Checker *checker, const char *sql)
{
    const double timeout = next_timeout(checker);
    const gint64 start = g_get_monotonic_time();
    g_autoptr(GError) error = NULL;
    void *rows = NULL;

    g_array_set_size(checker->edits, 0);
    if (g_hash_table_lookup_extended(checker->probes, sql, NULL, &rows))
        return rows;
    checker->lacked_time |= timeout <= 0;
    if (timeout <= 0)
        return NULL;
    rows =
        executor_probe(checker->executor, sql, MAX_PROBED_ROWS, timeout, checker->cancel, &error);
    checker->seconds_left -= (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    checker->probes_left = error_is(error, ERROR_TIMEOUT) ? 0 : checker->probes_left - 1;
    checker->lacked_time |= error_is(error, ERROR_TIMEOUT) || error_is(error, ERROR_COST);
    if (error_is(error, ERROR_CANCELLED) || error_is(error, ERROR_CONNECTION))
        checker->seconds_left = 0;
    g_hash_table_insert(checker->probes, g_strdup(sql), rows);
    return rows;
}

const AskdbQuery *
probe_tables(Checker *checker, const char *format, ...)
{
    g_autofree char *sql = NULL;
    va_list arguments;

    va_start(arguments, format);
    sql = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return run(checker, sql);
}

gboolean
probe_may_repeat(const Checker *checker, const AskdbQuery *rows)
{
    return rows->duration_ms / 1000 <= checker->seconds_left / 2;
}

const AskdbQuery *
probe_in(Checker *checker, const Block *block, const char *format, ...)
{
    /* It repeats much of the statement's work, so the database is spared one that cannot end. */
    const gboolean is_slow = !probe_may_repeat(checker, checker->result);
    g_autofree char *sql = NULL;
    va_list arguments;

    if (block->is_correlated || block->span.first == NULL || is_slow) {
        checker->lacked_time |= is_slow;
        g_array_set_size(checker->edits, 0);
        return NULL;
    }
    va_start(arguments, format);
    sql = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return probe_tables(checker, "%s%s", sql_of_with(checker, block), sql);
}

const AskdbQuery *
probe_block(Checker *checker, const Block *block, const char *more)
{
    if (*more != '\0')
        edit_append(checker, block->list_last, more);
    return probe_in(checker, block, "%s", sql_of_span(checker, block->span));
}

gboolean
rows_exist(const AskdbQuery *rows)
{
    return rows != NULL && askdb_query_row_count(rows) > 0;
}

gboolean
rows_are_absent(const AskdbQuery *rows)
{
    return rows != NULL && result_is_empty(rows);
}

double
rows_number(const AskdbQuery *rows, size_t column)
{
    return rows_exist(rows) ? result_value(rows, 0, column)->number : 0;
}

GArray *
sample_column(Checker *checker, const Expr *stored)
{
    const Column *column = stored->column;
    GArray *values = g_array_new(FALSE, FALSE, sizeof(Value));
    const char *text = column->profile.values;
    const char *name = sql_of_name(checker, column->name);
    const AskdbQuery *rows;

    if (!may_quote(stored->input->table, column))
        return values;
    /* A profile has every value as text, which in a column without a type it may not be. */
    for (guint i = 0; *column->type != '\0' && i < MIN(column->profile.value_count, SAMPLED_ROWS);
         i++, text += strlen(text) + 1)
        g_array_append_vals(values, &(Value){text, 0, ASKDB_VALUE_TEXT}, 1);
    rows = values->len > 0
               ? NULL
               : probe_tables(checker, "SELECT %s FROM %s WHERE %s IS NOT NULL LIMIT %d", name,
                              sql_of_table(checker, stored->input->table), name, SAMPLED_ROWS);
    for (size_t row = 0; rows != NULL && row < askdb_query_row_count(rows); row++) {
        if (*result_value(rows, row, 0)->text != '\0')
            g_array_append_vals(values, result_value(rows, row, 0), 1);
    }
    return values;
}
