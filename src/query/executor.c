#include "query/executor.h"

#include "base/cancel.h"
#include "base/error.h"
#include "query/executor_private.h"
#include "query/hints.h"

#include <math.h>

Executor *
executor_open(const AskdbConfig *config, const AskdbCancel *cancel, GError **error)
{
    const char *url = config_text(config, SETTING_DB);
    g_autoptr(Knowledge) knowledge = url ? knowledge_load(config, error) : NULL;
    Pool *pool = knowledge ? pool_open(url, config_count(config, SETTING_MAX_CONNECTIONS),
                                       config_number(config, SETTING_TIMEOUT), cancel, error)
                           : NULL;
    Executor *executor;

    if (url == NULL)
        fail(error, ERROR_CONFIG,
             "Pass --db with a file or a URL, or set ASKDB_DB. To try the built-in shop, use --db "
             "demo.",
             "no database was named");
    if (pool == NULL)
        return NULL;
    executor = g_new0(Executor, 1);
    executor->pool = pool;
    executor->policy = policy_new(config);
    executor->knowledge = g_steal_pointer(&knowledge);
    executor->limits = (QueryLimits){
        config_count(config, SETTING_MAX_ROWS), config_count(config, SETTING_MAX_RESULT_BYTES),
        config_number(config, SETTING_TIMEOUT), config_number(config, SETTING_MAX_COST)};
    executor->shows_values = !config_is(config, SETTING_MODEL_SEES, "schema");
    executor->profile_seconds =
        executor->shows_values ? config_number(config, SETTING_PROFILE_SECONDS) : 0;
    executor->snapshots = snapshot_cache_new(pool, executor->policy, executor->knowledge,
                                             executor->profile_seconds > 0);
    pthread_mutex_init(&executor->lock, NULL);
    pthread_cond_init(&executor->has_profiled, NULL);
    return executor;
}

void
executor_free(Executor *executor)
{
    snapshot_cache_free(executor->snapshots);
    knowledge_free(executor->knowledge);
    policy_free(executor->policy);
    pool_free(executor->pool);
    pthread_cond_destroy(&executor->has_profiled);
    pthread_mutex_destroy(&executor->lock);
    g_free(executor);
}

const Dialect *
executor_dialect(const Executor *executor)
{
    return pool_dialect(executor->pool);
}

Knowledge *
executor_knowledge(const Executor *executor)
{
    return executor->knowledge;
}

gboolean
executor_is_busy(const Executor *executor)
{
    return pool_is_full(executor->pool);
}

static gboolean
check_text(const char *sql, GError **error)
{
    if (strnlen(sql, MAX_SQL_BYTES + 1) > MAX_SQL_BYTES)
        return fail(error, ERROR_REFUSED, "Shorten it.",
                    "cannot run a statement of more than %d bytes", MAX_SQL_BYTES);
    return g_utf8_validate(sql, -1, NULL) || fail(error, ERROR_REFUSED, "Convert it to UTF-8.",
                                                  "cannot run a statement that is not UTF-8 text");
}

AskdbQuery *
executor_run_guarded(Executor *executor, const Snapshot *snapshot, const char *sql,
                     const QueryLimits *limits, const AskdbCancel *cancel, GError **error)
{
    g_auto(Verdict) verdict = {0};
    g_autoptr(GError) cause = NULL;
    g_autoptr(AskdbQuery) result = NULL;
    Connection *connection;
    gint64 start;

    if (!cancel_check(cancel, error) || !guard_check(snapshot->guard, sql, &verdict, error))
        return NULL;
    connection = pool_take(executor->pool, cancel, error);
    if (connection == NULL)
        return NULL;
    start = g_get_monotonic_time();
    result = pool_engine(executor->pool)->query(connection, sql, limits, cancel, &cause);
    pool_give_back(executor->pool, connection);
    if (result != NULL) {
        result->duration_ms = (double)(g_get_monotonic_time() - start) / G_TIME_SPAN_MILLISECOND;
        return mask_apply(&verdict.mask, result, error) ? g_steal_pointer(&result) : NULL;
    }
    if (verdict.handles_hidden && error_may_quote_values(cause))
        fail(error, ERROR_QUERY, "Name the columns that you need, and check casts and divisions.",
             "the statement failed, with a message that is withheld since it could quote a hidden "
             "value");
    else
        fail_with(error, &cause);
    return NULL;
}

static Snapshot *
take_snapshot_for(Executor *executor, const char *sql, const AskdbCancel *cancel, GError **error)
{
    return cancel_check(cancel, error) && check_text(sql, error)
               ? snapshot_take(executor->snapshots, sql, cancel, error)
               : NULL;
}

gboolean
executor_begin_turn(Executor *executor, const char *sql, const AskdbCancel *cancel, GError **error)
{
    g_autoptr(Snapshot) snapshot = snapshot_last(executor->snapshots);

    if (snapshot == NULL)
        snapshot = take_snapshot_for(executor, sql, cancel, error);
    return snapshot != NULL && check_text(sql, error) &&
           pool_reserve(executor->pool, cancel, error);
}

void
executor_end_turn(Executor *executor)
{
    pool_release(executor->pool);
}

static void
fail_with_hint(const Executor *executor, const Snapshot *snapshot, const char *sql, GError **cause,
               GError **error)
{
    if (error_is(*cause, ERROR_QUERY))
        hint_for_fault(cause, snapshot->schema, executor_dialect(executor), sql);
    fail_with(error, cause);
}

static gboolean
ask_engine(Executor *executor, const char *sql, const AskdbCancel *cancel, GError **error)
{
    const Engine *engine = pool_engine(executor->pool);
    Connection *connection = engine->check ? pool_take(executor->pool, cancel, error) : NULL;
    gboolean is_allowed;

    if (connection == NULL)
        return engine->check == NULL;
    is_allowed = engine->check(connection, sql, cancel, error);
    pool_give_back(executor->pool, connection);
    return is_allowed;
}

gboolean
executor_check(Executor *executor, const char *sql, const AskdbCancel *cancel, GError **error)
{
    g_autoptr(Snapshot) snapshot = take_snapshot_for(executor, sql, cancel, error);
    g_auto(Verdict) verdict = {0};
    g_autoptr(GError) cause = NULL;

    if (snapshot == NULL || (guard_check(snapshot->guard, sql, &verdict, &cause) &&
                             ask_engine(executor, sql, cancel, &cause)))
        return snapshot != NULL;
    fail_with_hint(executor, snapshot, sql, &cause, error);
    return FALSE;
}

AskdbQuery *
executor_run(Executor *executor, const char *sql, const AskdbCancel *cancel, GError **error)
{
    g_autoptr(Snapshot) snapshot = take_snapshot_for(executor, sql, cancel, error);
    g_autoptr(GError) cause = NULL;
    AskdbQuery *result =
        snapshot ? executor_run_guarded(executor, snapshot, sql, &executor->limits, cancel, &cause)
                 : NULL;

    if (cause != NULL)
        fail_with_hint(executor, snapshot, sql, &cause, error);
    return result;
}

AskdbQuery *
executor_probe(Executor *executor, const char *sql, size_t max_rows, double timeout_seconds,
               const AskdbCancel *cancel, GError **error)
{
    g_autoptr(Snapshot) snapshot = take_snapshot_for(executor, sql, cancel, error);
    const QueryLimits limits = {max_rows, executor->limits.max_bytes, timeout_seconds, INFINITY};

    return snapshot ? executor_run_guarded(executor, snapshot, sql, &limits, cancel, error) : NULL;
}
