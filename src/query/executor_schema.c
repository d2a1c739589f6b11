/* executor_schema.c: what the executor tells about the database: its schema, its profiles, the
 * account's rights and the rules that miss. */
#include "base/cancel.h"
#include "base/error.h"
#include "query/executor_private.h"
#include "query/profiler.h"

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

    return executor_run_guarded(door->executor, door->snapshot, sql, limits, cancel, error);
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
