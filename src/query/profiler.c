#include "query/profiler.h"

#include "base/cancel.h"
#include "base/error.h"
#include "catalog/profile.h"

#include <math.h>

#define SHALLOW_ROWS 1000
#define DEEP_ROWS 100000
/* A deep read that times out is halved, down to about this. */
#define MIN_DEEP_ROWS 5000
/* Of one read, so that a wide table costs no more memory than a narrow one. */
#define MAX_CELLS 1000000
#define MAX_READ_BYTES 32000000
/* Of the values that are kept, all of which each question is compared with. */
#define MAX_KEPT_BYTES 16000000
/* The most of the time that one statement may take, and the least that it is given. */
#define STATEMENT_SHARE 0.2
#define MIN_STATEMENT_SECONDS 1
/* Where the engine cannot tell whether the data has changed. */
#define MAX_AGE_SECONDS 3600
#define RETRY_SECONDS 600
/* Of the time, for reading tables again: a busy database must not delay every question. */
#define REFRESH_SHARE 0.02

typedef enum {
    STEP_NONE,
    STEP_SHALLOW,
    STEP_DEEP,
    STEP_REFRESH,
} Step;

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

    if (coverage->has_failed && age > RETRY_SECONDS)
        return TRUE;
    return data_version ? g_strcmp0(data_version, coverage->data_version) != 0
                        : age > MAX_AGE_SECONDS;
}

static Step
due_step(const Table *table, const char *data_version)
{
    const Coverage *coverage = &table->coverage;

    if (coverage->read_at == 0)
        return STEP_SHALLOW;
    if (coverage->has_more && !coverage->has_failed)
        return STEP_DEEP;
    return is_old(coverage, data_version) ? STEP_REFRESH : STEP_NONE;
}

/* Reading again less deeply than before would lose values. */
static guint
depth_of(const Table *table, Step step)
{
    return step == STEP_DEEP ? DEEP_ROWS : MAX(table->coverage.depth, SHALLOW_ROWS);
}

gboolean
profiler_has_work(const Schema *schema, const char *data_version)
{
    for (guint i = 0; i < schema->tables->len; i++) {
        if (due_step(schema->tables->pdata[i], data_version) != STEP_NONE)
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
    const size_t own_bytes = profile_bytes(table);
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
                   !is_whole && depth == SHALLOW_ROWS && has_text(columns), cause != NULL};
    if (error_is(cause, ERROR_TIMEOUT) && depth > MIN_DEEP_ROWS)
        table->coverage.depth /= 2;
    if (rows == NULL)
        return TRUE;
    progress->kept_bytes -= own_bytes;
    profile_take(columns, rows, is_whole,
                 own_bytes +
                     (MAX_KEPT_BYTES - MIN(progress->kept_bytes + own_bytes, MAX_KEPT_BYTES)) /
                         peers);
    progress->kept_bytes += profile_bytes(table);
    return TRUE;
}

static int
compare_ages(const void *first, const void *second)
{
    const gint64 one = (*(Table *const *)first)->coverage.read_at;
    const gint64 other = (*(Table *const *)second)->coverage.read_at;

    return (one > other) - (one < other);
}

static void
report(Progress *progress, Step step, guint done, guint total)
{
    g_autofree char *text = NULL;

    if (g_get_monotonic_time() < progress->next_report)
        return;
    progress->next_report = deadline_after(PROGRESS_INTERVAL_SECONDS);
    text = g_strdup_printf("%s: table %u of %u",
                           step == STEP_DEEP ? "Collecting values" : "Profiling columns", done + 1,
                           total);
    event_send_progress(progress->profiler->caller, text, 0, 0);
}

/* Reads the tables that are due for @step, those that have waited longest first. */
static gboolean
run_round(Progress *progress, Step step, GError **error)
{
    const GPtrArray *tables = progress->profiler->schema->tables;
    g_autoptr(GPtrArray) due = g_ptr_array_new();

    for (guint i = 0; i < tables->len; i++) {
        if (due_step(tables->pdata[i], progress->profiler->data_version) == step)
            g_ptr_array_add(due, tables->pdata[i]);
    }
    g_ptr_array_sort(due, compare_ages);
    for (guint i = 0; i < due->len && !progress->is_out_of_time; i++) {
        report(progress, step, i, due->len);
        if (!read_table(progress, due->pdata[i], depth_of(due->pdata[i], step), due->len - i,
                        error))
            return FALSE;
        progress->is_out_of_time = g_get_monotonic_time() > progress->last_start;
    }
    return TRUE;
}

/* What is old stays as a guide, but no longer says that there is nothing else. */
static void
doubt(const Table *table)
{
    for (guint i = 0; i < table->columns->len; i++)
        ((Column *)table->columns->pdata[i])->profile.is_complete = FALSE;
}

gboolean
profiler_run(const Profiler *profiler, GError **error)
{
    Progress progress = {profiler, deadline_after(profiler->seconds * (1 - STATEMENT_SHARE))};

    for (guint i = 0; i < profiler->schema->tables->len; i++) {
        const Table *table = profiler->schema->tables->pdata[i];

        progress.kept_bytes += profile_bytes(table);
        if (is_old(&table->coverage, profiler->data_version))
            doubt(table);
    }
    if (!run_round(&progress, STEP_SHALLOW, error) || !run_round(&progress, STEP_DEEP, error))
        return FALSE;
    progress.last_start =
        MIN(progress.last_start, deadline_after(profiler->seconds * REFRESH_SHARE));
    /* A table that has outgrown its shallow read gets a deep one at the next run. */
    return run_round(&progress, STEP_REFRESH, error);
}
