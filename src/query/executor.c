#include "query/executor.h"

#include "base/cancel.h"
#include "base/error.h"
#include "query/hints.h"
#include "query/profiler.h"
#include "query/snapshot.h"

#include <math.h>
#include <pthread.h>

struct Executor {
    Pool *pool;
    Policy *policy;
    Knowledge *knowledge;
    SnapshotCache *snapshots;
    QueryLimits limits;
    gboolean shows_values;
    double profile_seconds;
    pthread_mutex_t lock;
    pthread_cond_t has_profiled;
    gboolean is_profiling;
};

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

static gboolean
check_text(const char *sql, GError **error)
{
    if (strnlen(sql, MAX_SQL_BYTES + 1) > MAX_SQL_BYTES)
        return fail(error, ERROR_REFUSED, "Shorten it.",
                    "cannot run a statement of more than %d bytes", MAX_SQL_BYTES);
    return g_utf8_validate(sql, -1, NULL) || fail(error, ERROR_REFUSED, "Convert it to UTF-8.",
                                                  "cannot run a statement that is not UTF-8 text");
}

static AskdbQuery *
run_guarded(Executor *executor, const Snapshot *snapshot, const char *sql,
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
        snapshot ? run_guarded(executor, snapshot, sql, &executor->limits, cancel, &cause) : NULL;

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

    return snapshot ? run_guarded(executor, snapshot, sql, &limits, cancel, error) : NULL;
}

static Snapshot *
take_snapshot_with_tables(Executor *executor, const AskdbCancel *cancel, GError **error)
{
    g_autoptr(Snapshot) snapshot = snapshot_take(executor->snapshots, NULL, cancel, error);

    if (snapshot == NULL || snapshot->schema->tables->len > 0)
        return g_steal_pointer(&snapshot);
    if (guard_count_unlisted(snapshot->guard) > 0)
        fail(error, ERROR_CONFIG,
             "Check allow_tables, allow_schemas, deny_tables and deny_schemas.",
             "none of the database's tables may be read");
    else
        fail(error, ERROR_CONFIG, "Check that it is the right one, or try --db demo.",
             "the database is empty: it has no tables");
    return NULL;
}

Schema *
executor_schema(Executor *executor, const AskdbCancel *cancel, GError **error)
{
    g_autoptr(Snapshot) snapshot = take_snapshot_with_tables(executor, cancel, error);

    return snapshot ? schema_ref(snapshot->schema) : NULL;
}

Schema *
executor_last_schema(Executor *executor)
{
    g_autoptr(Snapshot) snapshot = snapshot_last(executor->snapshots);

    return snapshot ? schema_ref(snapshot->schema) : NULL;
}

typedef struct {
    Executor *executor;
    const Snapshot *snapshot;
} Door;

static AskdbQuery *
run_for_profiler(void *data, const char *sql, const QueryLimits *limits, const AskdbCancel *cancel,
                 GError **error)
{
    const Door *door = data;

    return run_guarded(door->executor, door->snapshot, sql, limits, cancel, error);
}

/* Other threads may be reading @current, so a copy is profiled and takes its place. */
static Schema *
profile_copy(Executor *executor, Snapshot *current, const char *data_version, const Caller *caller,
             GError **error)
{
    g_autoptr(Snapshot) copy = snapshot_copy(executor->snapshots, current);
    const gboolean is_done = profiler_run(
        &(Profiler){copy->schema, executor_dialect(executor), data_version,
                    executor->profile_seconds, caller, run_for_profiler, &(Door){executor, copy}},
        error);

    /* What was read before an interruption is kept. */
    snapshot_publish(executor->snapshots, current, copy);
    return is_done ? schema_ref(copy->schema) : NULL;
}

/* One thread profiles for all. The others get FALSE, once it has finished or they are cancelled. */
static gboolean
begin_profiling(Executor *executor, const AskdbCancel *cancel)
{
    gboolean is_first;

    pthread_mutex_lock(&executor->lock);
    is_first = !executor->is_profiling;
    executor->is_profiling = TRUE;
    while (!is_first && executor->is_profiling && !askdb_cancel_is_requested(cancel))
        wait_briefly(&executor->has_profiled, &executor->lock, CANCEL_POLL_MS);
    pthread_mutex_unlock(&executor->lock);
    return is_first;
}

static void
end_profiling(Executor *executor)
{
    pthread_mutex_lock(&executor->lock);
    executor->is_profiling = FALSE;
    pthread_cond_broadcast(&executor->has_profiled);
    pthread_mutex_unlock(&executor->lock);
}

Schema *
executor_sampled_schema(Executor *executor, const Caller *caller, GError **error)
{
    g_autoptr(Snapshot) current = take_snapshot_with_tables(executor, caller->cancel, error);
    g_autofree char *data_version = NULL;
    Schema *profiled;

    if (current == NULL)
        return NULL;
    data_version = snapshot_data_version(executor->snapshots, caller->cancel);
    if (executor->profile_seconds == 0 || !profiler_has_work(current->schema, data_version))
        return schema_ref(current->schema);
    if (!begin_profiling(executor, caller->cancel))
        return cancel_check(caller->cancel, error)
                   ? executor_schema(executor, caller->cancel, error)
                   : NULL;
    profiled = profile_copy(executor, current, data_version, caller, error);
    end_profiling(executor);
    return profiled;
}

GArray *
executor_match_values(Executor *executor, const Schema *sampled, const char *question)
{
    return values_match(sampled, executor->shows_values ? question : "");
}

gboolean
executor_read_access(Executor *executor, const Schema *schema, Access *access,
                     const AskdbCancel *cancel, GError **error)
{
    const Engine *engine = pool_engine(executor->pool);
    Connection *connection = engine->read_access ? pool_take(executor->pool, cancel, error) : NULL;
    gboolean is_read;

    if (connection == NULL)
        return engine->read_access == NULL;
    is_read = engine->read_access(connection, schema, access, cancel, error);
    pool_give_back(executor->pool, connection);
    return is_read;
}

GPtrArray *
executor_find_idle_rules(const Executor *executor, const Schema *schema)
{
    return policy_find_idle_rules(executor->policy, schema);
}

GPtrArray *
executor_review_policy(Executor *executor, const AskdbCancel *cancel, GError **error)
{
    g_autoptr(Snapshot) snapshot = snapshot_take(executor->snapshots, NULL, cancel, error);
    GPtrArray *sentences =
        snapshot ? policy_find_idle_rules(executor->policy, snapshot->schema) : NULL;

    if (sentences != NULL)
        g_ptr_array_extend_and_steal(sentences, guard_list_unsafe_views(snapshot->guard));
    return sentences;
}
