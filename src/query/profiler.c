#include "query/profiler.h"

#include "base/cancel.h"
#include "base/error.h"
#include "catalog/profile.h"

#include <math.h>

#define SHALLOW_ROWS 1000
#define DEEP_ROWS 25000
/* Of one read, so that a wide table costs no more memory than a narrow one. */
#define MAX_CELLS 1000000
#define MAX_READ_BYTES 32000000
/* Of the values that are kept, all of which each question is compared with. */
#define MAX_KEPT_BYTES 16000000
/* The most of the time that one statement may take, and the least that it is given. */
#define STATEMENT_SHARE 0.2
#define MIN_STATEMENT_SECONDS 1
/* Where the engine cannot tell whether the data has changed. */
#define MAX_AGE_SECONDS (6 * 3600)
#define RETRY_SECONDS 600

typedef struct {
    const Profiler *profiler;
    gint64 last_start; /* a statement that began later could end past the budget */
    gint64 next_report;
    gboolean is_out_of_time;
    size_t kept_bytes;
} Progress;

static gboolean
is_old(const Coverage *coverage, const char *data_version)
{
    const gint64 age = time(NULL) - coverage->read_at;

    if (coverage->read_at == 0 || (coverage->has_failed && age > RETRY_SECONDS))
        return TRUE;
    return data_version ? g_strcmp0(data_version, coverage->data_version) != 0
                        : age > MAX_AGE_SECONDS;
}

/* How many rows the next read of @table asks for; 0 when none is due. */
static guint
due_depth(const Table *table, const char *data_version)
{
    const Coverage *coverage = &table->coverage;

    /* A shallow read would lose the values that a deep one found. */
    if (is_old(coverage, data_version))
        return MAX(coverage->depth, SHALLOW_ROWS);
    return coverage->has_more && !coverage->has_failed ? DEEP_ROWS : 0;
}

gboolean
profiler_has_work(const Schema *schema, const char *data_version)
{
    for (guint i = 0; i < schema->tables->len; i++) {
        if (due_depth(schema->tables->pdata[i], data_version) > 0)
            return TRUE;
    }
    return FALSE;
}

static gboolean
has_text(const GPtrArray *columns)
{
    for (guint i = 0; i < columns->len; i++) {
        if (((Column *)columns->pdata[i])->can_sample)
            return TRUE;
    }
    return FALSE;
}

/* @peers is the number of tables, this one included, that share the room which is left. */
static gboolean
read_table(Progress *progress, Table *table, guint depth, guint peers, GError **error)
{
    const Profiler *profiler = progress->profiler;
    g_autoptr(GPtrArray) columns = profile_columns(table);
    const guint limit = MIN(depth, MAX_CELLS / MAX(columns->len, 1));
    const QueryLimits limits = {limit, MAX_READ_BYTES,
                                MAX(profiler->seconds * STATEMENT_SHARE, MIN_STATEMENT_SECONDS),
                                INFINITY};
    g_autofree char *sql = profile_sql(table, columns, profiler->dialect, limit);
    g_autoptr(GError) cause = NULL;
    g_autoptr(AskdbQuery) rows = columns->len > 0 ? profiler->run(profiler->data, sql, &limits,
                                                                  profiler->caller->cancel, &cause)
                                                  : NULL;
    const gboolean is_whole = rows && !rows->truncation && askdb_query_row_count(rows) < limit;

    /* Profiles only help: a table that cannot give them is still listed. */
    if (error_is(cause, ERROR_CANCELLED) || error_is(cause, ERROR_CONNECTION))
        return fail_with(error, &cause);
    g_free(table->coverage.data_version);
    table->coverage =
        (Coverage){time(NULL), g_strdup(profiler->data_version), depth,
                   !is_whole && depth < DEEP_ROWS && has_text(columns), cause != NULL};
    if (rows == NULL)
        return TRUE;
    progress->kept_bytes -= profile_bytes(table);
    profile_take(columns, rows, is_whole,
                 (MAX_KEPT_BYTES - MIN(progress->kept_bytes, MAX_KEPT_BYTES)) / peers);
    progress->kept_bytes += profile_bytes(table);
    return TRUE;
}

static void
report(Progress *progress, guint depth, guint done, guint total)
{
    g_autofree char *text = NULL;

    if (g_get_monotonic_time() < progress->next_report)
        return;
    progress->next_report = deadline_after(PROGRESS_INTERVAL_SECONDS);
    text = g_strdup_printf("%s: table %u of %u",
                           depth == SHALLOW_ROWS ? "Profiling columns" : "Collecting values",
                           done + 1, total);
    event_send_progress(progress->profiler->caller, text, 0, 0);
}

static int
compare_ages(const void *first, const void *second)
{
    const gint64 one = (*(Table *const *)first)->coverage.read_at;
    const gint64 other = (*(Table *const *)second)->coverage.read_at;

    return (one > other) - (one < other);
}

/* Reads the tables that are due at @depth, those that have waited longest first. */
static gboolean
run_round(Progress *progress, guint depth, GError **error)
{
    const GPtrArray *tables = progress->profiler->schema->tables;
    g_autoptr(GPtrArray) due = g_ptr_array_new();

    for (guint i = 0; i < tables->len; i++) {
        if (due_depth(tables->pdata[i], progress->profiler->data_version) == depth)
            g_ptr_array_add(due, tables->pdata[i]);
    }
    g_ptr_array_sort(due, compare_ages);
    for (guint i = 0; i < due->len && !progress->is_out_of_time; i++) {
        report(progress, depth, i, due->len);
        if (!read_table(progress, due->pdata[i], depth, due->len - i, error))
            return FALSE;
        progress->is_out_of_time = g_get_monotonic_time() > progress->last_start;
    }
    return TRUE;
}

gboolean
profiler_run(const Profiler *profiler, GError **error)
{
    Progress progress = {profiler, deadline_after(profiler->seconds * (1 - STATEMENT_SHARE))};

    for (guint i = 0; i < profiler->schema->tables->len; i++)
        progress.kept_bytes += profile_bytes(profiler->schema->tables->pdata[i]);
    return run_round(&progress, SHALLOW_ROWS, error) && run_round(&progress, DEEP_ROWS, error);
}
