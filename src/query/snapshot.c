#include "query/snapshot.h"

#include "catalog/cache.h"
#include "catalog/cache_profiles.h"
#include "catalog/cache_schema.h"
#include "sql/tokens.h"

#include <pthread.h>

/* No fingerprint covers the estimates of tables' sizes. */
#define MAX_SAVED_SECONDS (24 * 3600)

struct SnapshotCache {
    Pool *pool;
    const Policy *policy;
    const Knowledge *knowledge;
    pthread_mutex_t lock;    /* of current */
    pthread_mutex_t reading; /* so that one thread reads a changed schema for all */
    Snapshot *current;
};

SnapshotCache *
snapshot_cache_new(Pool *pool, const Policy *policy, const Knowledge *knowledge)
{
    SnapshotCache *cache = g_new(SnapshotCache, 1);

    *cache = (SnapshotCache){pool, policy, knowledge, PTHREAD_MUTEX_INITIALIZER,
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

/* With the scope of @earlier, which may be NULL. */
static Snapshot *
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
    schema_pack(snapshot->schema, snapshot->packed);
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

static char *
read_data_version(const SnapshotCache *cache, const Connection *connection)
{
    const Engine *engine = pool_engine(cache->pool);

    return engine->data_version ? engine->data_version(connection) : NULL;
}

/* What comes before the schema in its file. */
static void
move_heading(Fields *fields, Snapshot *snapshot, char **data_version, gint64 *saved_at)
{
    fields_number(fields, saved_at);
    fields_text(fields, data_version);
    fields_text(fields, &snapshot->fingerprint);
    fields_texts(fields, snapshot->listed);
    fields_texts(fields, snapshot->unlisted);
}

static void
save_snapshot(const SnapshotCache *cache, Snapshot *snapshot, char *data_version)
{
    g_autoptr(GString) content = g_string_new(NULL);

    move_heading(&(Fields){content}, snapshot, &data_version, &(gint64){time(NULL)});
    g_string_append_len(content, snapshot->packed->str, (gssize)snapshot->packed->len);
    catalog_cache_write(pool_identity(cache->pool), CACHED_SCHEMA, content);
}

/* Other rules may have chosen the schemas that it lists. */
static gboolean
has_wanted_scope(const SnapshotCache *cache, Snapshot *snapshot, const char *sql)
{
    for (guint i = 0; i < snapshot->listed->len; i++) {
        if (!policy_names_schema(cache->policy, snapshot->listed->pdata[i]))
            return FALSE;
    }
    for (guint i = 0; i < snapshot->unlisted->len; i++) {
        const char *name = snapshot->unlisted->pdata[i];

        if (policy_names_schema(cache->policy, name) &&
            !g_ptr_array_find_with_equal_func(snapshot->listed, name, g_str_equal, NULL))
            return FALSE;
    }
    return !widen_scope(cache, snapshot, sql);
}

/* SQLite's fingerprint only counts changes, so another file at the same path can have the same
 * one. Its @data_version tells them apart. */
static Snapshot *
load_snapshot(const SnapshotCache *cache, const char *data_version, const char *sql)
{
    g_autoptr(GString) content = catalog_cache_read(pool_identity(cache->pool), CACHED_SCHEMA);
    g_autoptr(Snapshot) snapshot = snapshot_new(NULL);
    g_autofree char *saved_version = NULL;
    Fields fields = fields_reading(content);
    gint64 saved_at = 0;

    move_heading(&fields, snapshot, &saved_version, &saved_at);
    if (snapshot->fingerprint == NULL || g_strcmp0(saved_version, data_version) != 0 ||
        saved_at < time(NULL) - MAX_SAVED_SECONDS)
        return NULL;
    g_string_append_len(snapshot->packed, fields.at, fields.end - fields.at);
    snapshot->schema = schema_unpack(snapshot->packed);
    return snapshot->schema && has_wanted_scope(cache, snapshot, sql) ? g_steal_pointer(&snapshot)
                                                                      : NULL;
}

/* From the file if that is current, and otherwise from the engine. */
static Snapshot *
fetch_snapshot(const SnapshotCache *cache, Connection *connection, const Snapshot *earlier,
               const char *sql, const AskdbCancel *cancel, GError **error)
{
    g_autofree char *data_version = read_data_version(cache, connection);
    const gboolean can_be_checked = data_version || !pool_engine(cache->pool)->data_version;
    g_autoptr(Snapshot) saved =
        can_be_checked && earlier == NULL ? load_snapshot(cache, data_version, sql) : NULL;
    Snapshot *fresh;

    if (saved != NULL && is_current(cache, connection, saved, sql, cancel, NULL))
        return g_steal_pointer(&saved);
    fresh = read_snapshot(cache, connection, earlier, sql, cancel, error);
    /* A read that was overtaken by a change, or held up by a lock, is for this statement only. */
    if (fresh != NULL && fresh->schema->tables->len > 0 && can_be_checked &&
        is_current(cache, connection, fresh, sql, cancel, NULL))
        save_snapshot(cache, fresh, data_version);
    return fresh;
}

static void
apply_rules(const SnapshotCache *cache, Snapshot *snapshot)
{
    knowledge_annotate(cache->knowledge, snapshot->schema);
    snapshot->guard = guard_new(snapshot->schema, pool_dialect(cache->pool), cache->policy);
}

static void
save_profiles(const SnapshotCache *cache, const Snapshot *snapshot)
{
    g_autoptr(GString) content = profiles_pack(snapshot->schema);

    catalog_cache_write(pool_identity(cache->pool), CACHED_PROFILES, content);
}

/* Those that the rules no longer allow leave the file. */
static void
load_profiles(const SnapshotCache *cache, Snapshot *snapshot, const Snapshot *earlier)
{
    g_autoptr(GString) content = catalog_cache_read(pool_identity(cache->pool), CACHED_PROFILES);

    if (content == NULL && earlier != NULL)
        content = profiles_pack(earlier->schema);
    if (content != NULL && !profiles_unpack(snapshot->schema, content))
        save_profiles(cache, snapshot);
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
    load_profiles(cache, fresh, latest);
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
    save_profiles(cache, copy);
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
