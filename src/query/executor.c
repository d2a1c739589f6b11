#include "query/executor.h"

#include "base/cancel.h"
#include "base/error.h"
#include "db/pool.h"
#include "query/hints.h"
#include "query/samples.h"

#include <pthread.h>

/* More tables than this leave no room for samples in any prompt. */
#define MAX_SAMPLED_TABLES 500

static const SchemaScope SCOPE = {(const char *const[]){NULL}, (const char *const[]){NULL}};

struct Executor {
    Pool *pool;
    QueryLimits limits;
    pthread_mutex_t lock; /* held while the schema is read or sampled */
    Schema *schema;
    char *fingerprint;
    guint sampled_count; /* of its tables */
};

Executor *
executor_open(const AskdbConfig *config, const AskdbCancel *cancel, GError **error)
{
    const char *url = config_text(config, SETTING_DB);
    Pool *pool = url ? pool_open(url, cancel, error) : NULL;
    Executor *executor;

    if (url == NULL)
        fail(error, ERROR_CONFIG,
             "Pass --db FILE or set ASKDB_DB. To try the built-in shop, use --db demo.",
             "no database was named");
    if (pool == NULL)
        return NULL;
    executor = g_new0(Executor, 1);
    executor->pool = pool;
    executor->limits = (QueryLimits){
        config_count(config, SETTING_MAX_ROWS), config_count(config, SETTING_MAX_RESULT_BYTES),
        config_number(config, SETTING_TIMEOUT), config_number(config, SETTING_MAX_COST)};
    pthread_mutex_init(&executor->lock, NULL);
    return executor;
}

void
executor_free(Executor *executor)
{
    pool_free(executor->pool);
    schema_unref(executor->schema);
    g_free(executor->fingerprint);
    pthread_mutex_destroy(&executor->lock);
    g_free(executor);
}

const Dialect *
executor_dialect(const Executor *executor)
{
    return pool_dialect(executor->pool);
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
run_within(Executor *executor, const char *sql, const QueryLimits *limits,
           const AskdbCancel *cancel, GError **error)
{
    const gint64 start = g_get_monotonic_time();
    Connection *connection;
    AskdbQuery *result;

    if (!cancel_check(cancel, error) || !check_text(sql, error))
        return NULL;
    connection = pool_take(executor->pool, cancel, error);
    if (connection == NULL)
        return NULL;
    result = pool_engine(executor->pool)->query(connection, sql, limits, cancel, error);
    pool_give_back(executor->pool, connection);
    if (result != NULL)
        result->duration_ms = (double)(g_get_monotonic_time() - start) / G_TIME_SPAN_MILLISECOND;
    return result;
}

AskdbQuery *
executor_run(Executor *executor, const char *sql, const AskdbCancel *cancel, GError **error)
{
    g_autoptr(GError) cause = NULL;
    AskdbQuery *result = run_within(executor, sql, &executor->limits, cancel, &cause);
    g_autoptr(Schema) schema = NULL;

    if (result != NULL)
        return result;
    schema = error_is(cause, ERROR_QUERY) ? executor_schema(executor, cancel, NULL) : NULL;
    if (schema != NULL)
        hint_for_fault(&cause, schema, executor_dialect(executor), sql);
    fail_with(error, &cause);
    return NULL;
}

static Schema *
read_schema(Executor *executor, const AskdbCancel *cancel, GError **error)
{
    Connection *connection = pool_take(executor->pool, cancel, error);
    g_autoptr(Schema) schema = NULL;

    if (connection == NULL)
        return NULL;
    schema = pool_engine(executor->pool)->read_schema(connection, &SCOPE, cancel, error);
    pool_give_back(executor->pool, connection);
    if (schema != NULL && schema->tables->len == 0) {
        fail(error, ERROR_CONFIG, "Check that it is the right one, or try --db demo.",
             "the database is empty: it has no tables");
        return NULL;
    }
    return g_steal_pointer(&schema);
}

static gboolean
refresh_schema(Executor *executor, const AskdbCancel *cancel, GError **error)
{
    Connection *connection = pool_take(executor->pool, cancel, error);
    g_autofree char *fingerprint = NULL;

    if (connection == NULL)
        return FALSE;
    fingerprint = pool_engine(executor->pool)->fingerprint(connection, &SCOPE, cancel, error);
    pool_give_back(executor->pool, connection);
    if (fingerprint == NULL)
        return FALSE;
    if (executor->schema != NULL && g_strcmp0(fingerprint, executor->fingerprint) == 0)
        return TRUE;
    schema_unref(executor->schema);
    g_free(executor->fingerprint);
    executor->schema = read_schema(executor, cancel, error);
    executor->fingerprint = g_strdup(fingerprint);
    executor->sampled_count = 0;
    return executor->schema != NULL;
}

static gboolean
sample_table(Executor *executor, Table *table, const AskdbCancel *cancel, GError **error)
{
    g_autofree char *sql = samples_sql(table, executor_dialect(executor));
    g_autoptr(GError) cause = NULL;
    g_autoptr(AskdbQuery) rows =
        sql ? run_within(executor, sql, &SAMPLE_LIMITS, cancel, &cause) : NULL;

    if (rows != NULL)
        samples_take(table, rows);
    /* Samples only help: a table that cannot give them is still listed. */
    return !(error_is(cause, ERROR_CANCELLED) || error_is(cause, ERROR_CONNECTION)) ||
           fail_with(error, &cause);
}

static gboolean
sample_remaining(Executor *executor, const AskdbCancel *cancel, GError **error)
{
    const GPtrArray *tables = executor->schema->tables;

    for (; tables->len <= MAX_SAMPLED_TABLES && executor->sampled_count < tables->len;
         executor->sampled_count++) {
        if (!sample_table(executor, tables->pdata[executor->sampled_count], cancel, error))
            return FALSE;
    }
    return TRUE;
}

static Schema *
current_schema(Executor *executor, gboolean wants_samples, const AskdbCancel *cancel,
               GError **error)
{
    Schema *schema = NULL;

    pthread_mutex_lock(&executor->lock);
    if (refresh_schema(executor, cancel, error) &&
        (!wants_samples || sample_remaining(executor, cancel, error)))
        schema = schema_ref(executor->schema);
    pthread_mutex_unlock(&executor->lock);
    return schema;
}

Schema *
executor_schema(Executor *executor, const AskdbCancel *cancel, GError **error)
{
    return current_schema(executor, FALSE, cancel, error);
}

Schema *
executor_sampled_schema(Executor *executor, const AskdbCancel *cancel, GError **error)
{
    return current_schema(executor, TRUE, cancel, error);
}
