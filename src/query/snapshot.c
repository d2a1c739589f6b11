#include "query/snapshot.h"

#include "sql/tokens.h"

#include <pthread.h>

struct SnapshotCache {
    Pool *pool;
    const Policy *policy;
    pthread_mutex_t lock;    /* of current */
    pthread_mutex_t reading; /* so that one thread reads a changed schema for all */
    Snapshot *current;
};

SnapshotCache *
snapshot_cache_new(Pool *pool, const Policy *policy)
{
    SnapshotCache *cache = g_new(SnapshotCache, 1);

    *cache = (SnapshotCache){pool, policy, PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};
    return cache;
}

void
snapshot_cache_free(SnapshotCache *cache)
{
    snapshot_unref(cache->current);
    pthread_mutex_destroy(&cache->lock);
    pthread_mutex_destroy(&cache->reading);
    g_free(cache);
}

void
snapshot_unref(Snapshot *snapshot)
{
    if (snapshot == NULL || atomic_fetch_sub(&snapshot->references, 1) > 1)
        return;
    g_clear_pointer(&snapshot->guard, guard_free);
    schema_unref(snapshot->schema);
    g_free(snapshot->fingerprint);
    g_ptr_array_unref(snapshot->listed);
    g_ptr_array_unref(snapshot->unlisted);
    g_free(snapshot);
}

static Snapshot *
ref_current(SnapshotCache *cache)
{
    Snapshot *snapshot;

    pthread_mutex_lock(&cache->lock);
    snapshot = cache->current;
    if (snapshot != NULL)
        atomic_fetch_add(&snapshot->references, 1);
    pthread_mutex_unlock(&cache->lock);
    return snapshot;
}

static GPtrArray *
copy_names(const GPtrArray *names)
{
    GPtrArray *copy = g_ptr_array_new_null_terminated(4, g_free, TRUE);

    for (guint i = 0; names != NULL && i < names->len; i++)
        g_ptr_array_add(copy, g_strdup(names->pdata[i]));
    return copy;
}

static SchemaScope
scope_of(const Snapshot *snapshot)
{
    return (SchemaScope){(const char *const *)snapshot->listed->pdata,
                         (const char *const *)snapshot->unlisted->pdata};
}

static void
add_once(GPtrArray *names, const char *name)
{
    if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
        g_ptr_array_add(names, g_strdup(name));
}

static void
add_if_unread(const Schema *schema, const char *name, GPtrArray *wanted)
{
    for (guint i = 0; name != NULL && i < schema->unread->len; i++) {
        if (name_mentions(name, schema->unread->pdata[i]))
            add_once(wanted, schema->unread->pdata[i]);
    }
}

/* Adds to @wanted the unread schemas by which @sql qualifies a name. */
static void
find_unread(const Schema *schema, const Dialect *dialect, const char *sql, GPtrArray *wanted)
{
    Token token = lex_code(dialect, sql && schema->unread->len > 0 ? sql : "");

    for (Token next; token.kind != TOKEN_END; token = next) {
        g_autofree char *name = NULL;

        next = lex_code(dialect, token.end);
        if (token_is_name(token) && *next.start == '.')
            name = token_name(token);
        add_if_unread(schema, name, wanted);
    }
}

/* Returns whether the scope grew. */
static gboolean
widen_scope(const SnapshotCache *cache, Snapshot *snapshot, const char *sql)
{
    const Dialect *dialect = pool_dialect(cache->pool);
    const Schema *schema = snapshot->schema;
    const guint before = snapshot->listed->len + snapshot->unlisted->len;
    const guint table_count = schema->tables->len;

    for (guint i = 0; i < schema->unread->len; i++) {
        if (policy_names_schema(cache->policy, schema->unread->pdata[i]))
            add_once(snapshot->listed, schema->unread->pdata[i]);
    }
    find_unread(schema, dialect, sql, snapshot->unlisted);
    for (guint i = 0; i < table_count + schema->unlisted->len; i++) {
        const Table *table =
            i < table_count ? schema->tables->pdata[i] : schema->unlisted->pdata[i - table_count];

        find_unread(schema, dialect, table->definition, snapshot->unlisted);
        add_if_unread(schema, table->parent_schema, snapshot->unlisted);
    }
    for (guint i = 0; i < schema->routines->len; i++)
        find_unread(schema, dialect, ((Routine *)schema->routines->pdata[i])->body,
                    snapshot->unlisted);
    return snapshot->listed->len + snapshot->unlisted->len > before;
}

static Snapshot *
read_snapshot(const SnapshotCache *cache, Connection *connection, const Snapshot *earlier,
              const char *sql, const AskdbCancel *cancel, GError **error)
{
    const Engine *engine = pool_engine(cache->pool);
    g_autoptr(Snapshot) snapshot = g_new0(Snapshot, 1);

    atomic_init(&snapshot->references, 1);
    snapshot->listed = copy_names(earlier ? earlier->listed : NULL);
    snapshot->unlisted = copy_names(earlier ? earlier->unlisted : NULL);
    do {
        const SchemaScope scope = scope_of(snapshot);

        g_free(snapshot->fingerprint);
        schema_unref(snapshot->schema);
        /* First, so that a change during the read shows at the next statement. */
        snapshot->fingerprint = engine->fingerprint(connection, &scope, cancel, error);
        snapshot->schema =
            snapshot->fingerprint ? engine->read_schema(connection, &scope, cancel, error) : NULL;
        if (snapshot->schema == NULL)
            return NULL;
    } while (widen_scope(cache, snapshot, sql));
    snapshot->guard = guard_new(snapshot->schema, pool_dialect(cache->pool), cache->policy);
    return g_steal_pointer(&snapshot);
}

/* FALSE also on an error, which it then sets. */
static gboolean
is_current(const SnapshotCache *cache, Connection *connection, const Snapshot *snapshot,
           const char *sql, const AskdbCancel *cancel, GError **error)
{
    g_autoptr(GPtrArray) wanted = g_ptr_array_new_with_free_func(g_free);
    const SchemaScope scope = scope_of(snapshot);
    g_autofree char *fingerprint = NULL;

    find_unread(snapshot->schema, pool_dialect(cache->pool), sql, wanted);
    if (wanted->len > 0)
        return FALSE;
    fingerprint = pool_engine(cache->pool)->fingerprint(connection, &scope, cancel, error);
    return g_strcmp0(fingerprint, snapshot->fingerprint) == 0;
}

static Snapshot *
replace_stale(SnapshotCache *cache, Connection *connection, const Snapshot *stale, const char *sql,
              const AskdbCancel *cancel, GError **error)
{
    g_autoptr(Snapshot) latest = ref_current(cache);
    Snapshot *fresh;

    if (latest != stale && is_current(cache, connection, latest, sql, cancel, NULL))
        return g_steal_pointer(&latest);
    fresh = read_snapshot(cache, connection, latest, sql, cancel, error);
    if (fresh == NULL)
        return NULL;
    atomic_fetch_add(&fresh->references, 1);
    pthread_mutex_lock(&cache->lock);
    cache->current = fresh;
    pthread_mutex_unlock(&cache->lock);
    /* The cache's own reference. */
    snapshot_unref(latest);
    return fresh;
}

Snapshot *
snapshot_take(SnapshotCache *cache, const char *sql, const AskdbCancel *cancel, GError **error)
{
    g_autoptr(Snapshot) known = ref_current(cache);
    Connection *connection = pool_take(cache->pool, cancel, error);
    GError *cause = NULL;
    Snapshot *snapshot = NULL;

    if (connection == NULL)
        return NULL;
    if (known != NULL && is_current(cache, connection, known, sql, cancel, &cause)) {
        snapshot = g_steal_pointer(&known);
    } else if (cause != NULL) {
        g_propagate_error(error, cause);
    } else {
        pthread_mutex_lock(&cache->reading);
        snapshot = replace_stale(cache, connection, known, sql, cancel, error);
        pthread_mutex_unlock(&cache->reading);
    }
    pool_give_back(cache->pool, connection);
    return snapshot;
}
