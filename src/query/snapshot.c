#include "query/snapshot.h"

#include "catalog/cache_profiles.h"
#include "catalog/cache_schema.h"
#include "query/snapshot_private.h"

SnapshotCache *
snapshot_cache_new(Pool *pool, const Policy *policy, const Knowledge *knowledge,
                   gboolean keeps_profiles)
{
    SnapshotCache *cache = g_new(SnapshotCache, 1);

    *cache = (SnapshotCache){pool,
                             policy,
                             knowledge,
                             keeps_profiles,
                             PTHREAD_MUTEX_INITIALIZER,
                             PTHREAD_MUTEX_INITIALIZER};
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
    g_string_free(snapshot->packed, TRUE);
    g_free(snapshot);
}

Snapshot *
snapshot_last(SnapshotCache *cache)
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

Snapshot *
snapshot_new(const Snapshot *earlier)
{
    Snapshot *snapshot = g_new0(Snapshot, 1);

    atomic_init(&snapshot->references, 1);
    snapshot->listed = copy_names(earlier ? earlier->listed : NULL);
    snapshot->unlisted = copy_names(earlier ? earlier->unlisted : NULL);
    snapshot->packed = g_string_new(NULL);
    return snapshot;
}

static Snapshot *
read_snapshot(const SnapshotCache *cache, Connection *connection, const Snapshot *earlier,
              const char *sql, const AskdbCancel *cancel, GError **error)
{
    const Engine *engine = pool_engine(cache->pool);
    g_autoptr(Snapshot) snapshot = snapshot_new(earlier);

    do {
        const SchemaScope scope = snapshot_scope(snapshot);

        g_free(snapshot->fingerprint);
        schema_unref(snapshot->schema);
        /* First, so that a change during the read shows at the next statement. */
        snapshot->fingerprint = engine->fingerprint(connection, &scope, cancel, error);
        snapshot->schema =
            snapshot->fingerprint ? engine->read_schema(connection, &scope, cancel, error) : NULL;
        if (snapshot->schema == NULL)
            return NULL;
    } while (snapshot_widen_scope(cache, snapshot, sql));
    /* No engine gives an empty one, so this snapshot is never current, and is not saved. */
    if (snapshot->schema->is_partial)
        *snapshot->fingerprint = '\0';
    schema_pack(snapshot->schema, snapshot->packed);
    return g_steal_pointer(&snapshot);
}

/* FALSE also on an error, which it then sets. */
static gboolean
is_current(const SnapshotCache *cache, Connection *connection, const Snapshot *snapshot,
           const char *sql, const AskdbCancel *cancel, GError **error)
{
    const SchemaScope scope = snapshot_scope(snapshot);
    g_autofree char *fingerprint = NULL;

    if (!snapshot_covers(cache, snapshot, sql))
        return FALSE;
    fingerprint = pool_engine(cache->pool)->fingerprint(connection, &scope, cancel, error);
    return g_strcmp0(fingerprint, snapshot->fingerprint) == 0;
}

static char *
read_data_version(const SnapshotCache *cache, const Connection *connection)
{
    const Engine *engine = pool_engine(cache->pool);

    return engine->data_version ? engine->data_version(connection) : NULL;
}

/* From the file if that is current, and otherwise from the engine. */
static Snapshot *
fetch_snapshot(const SnapshotCache *cache, Connection *connection, const Snapshot *earlier,
               const char *sql, const AskdbCancel *cancel, GError **error)
{
    g_autofree char *data_version = read_data_version(cache, connection);
    const gboolean can_be_checked = data_version || !pool_engine(cache->pool)->data_version;
    g_autoptr(Snapshot) saved =
        can_be_checked && earlier == NULL ? snapshot_load(cache, data_version, sql) : NULL;
    Snapshot *fresh;

    if (saved != NULL && is_current(cache, connection, saved, sql, cancel, NULL))
        return g_steal_pointer(&saved);
    fresh = read_snapshot(cache, connection, earlier, sql, cancel, error);
    /* A read that was overtaken by a change, or held up by a lock, is for this statement only. */
    if (fresh != NULL && can_be_checked && is_current(cache, connection, fresh, sql, cancel, NULL))
        snapshot_save(cache, fresh, data_version);
    return fresh;
}

static void
apply_rules(const SnapshotCache *cache, Snapshot *snapshot)
{
    knowledge_annotate(cache->knowledge, snapshot->schema);
    snapshot->guard = guard_new(snapshot->schema, pool_dialect(cache->pool), cache->policy);
}

static void
replace_current(SnapshotCache *cache, const Snapshot *expected, Snapshot *fresh)
{
    Snapshot *dropped = fresh;

    atomic_fetch_add(&fresh->references, 1);
    pthread_mutex_lock(&cache->lock);
    if (expected == NULL || cache->current == expected) {
        dropped = cache->current;
        cache->current = fresh;
    }
    pthread_mutex_unlock(&cache->lock);
    snapshot_unref(dropped);
}

static Snapshot *
replace_stale(SnapshotCache *cache, Connection *connection, const Snapshot *stale, const char *sql,
              const AskdbCancel *cancel, GError **error)
{
    g_autoptr(Snapshot) latest = snapshot_last(cache);
    Snapshot *fresh;

    if (latest != stale && is_current(cache, connection, latest, sql, cancel, NULL))
        return g_steal_pointer(&latest);
    fresh = fetch_snapshot(cache, connection, latest, sql, cancel, error);
    if (fresh == NULL)
        return NULL;
    apply_rules(cache, fresh);
    snapshot_load_profiles(cache, fresh, latest);
    replace_current(cache, NULL, fresh);
    return fresh;
}

Snapshot *
snapshot_take(SnapshotCache *cache, const char *sql, const AskdbCancel *cancel, GError **error)
{
    g_autoptr(Snapshot) known = snapshot_last(cache);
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

Snapshot *
snapshot_copy(const SnapshotCache *cache, const Snapshot *original)
{
    g_autoptr(GString) profiles = profiles_pack(original->schema);
    Snapshot *copy = snapshot_new(original);

    copy->fingerprint = g_strdup(original->fingerprint);
    g_string_append_len(copy->packed, original->packed->str, (gssize)original->packed->len);
    copy->schema = schema_unpack(copy->packed);
    apply_rules(cache, copy);
    profiles_unpack(copy->schema, profiles);
    return copy;
}

void
snapshot_publish(SnapshotCache *cache, const Snapshot *original, Snapshot *copy)
{
    snapshot_save_profiles(cache, copy);
    replace_current(cache, original, copy);
}

char *
snapshot_data_version(const SnapshotCache *cache, const AskdbCancel *cancel)
{
    Connection *connection =
        pool_engine(cache->pool)->data_version ? pool_take(cache->pool, cancel, NULL) : NULL;
    char *data_version;

    if (connection == NULL)
        return NULL;
    data_version = read_data_version(cache, connection);
    pool_give_back(cache->pool, connection);
    return data_version;
}
