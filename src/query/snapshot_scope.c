/* snapshot_scope.c: which of a server's databases a snapshot must cover. */
#include "query/snapshot_private.h"
#include "sql/tokens.h"

SchemaScope
snapshot_scope(const Snapshot *snapshot)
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

gboolean
snapshot_covers(const SnapshotCache *cache, const Snapshot *snapshot, const char *sql)
{
    g_autoptr(GPtrArray) wanted = g_ptr_array_new_with_free_func(g_free);

    find_unread(snapshot->schema, pool_dialect(cache->pool), sql, wanted);
    return wanted->len == 0;
}

gboolean
snapshot_widen_scope(const SnapshotCache *cache, Snapshot *snapshot, const char *sql)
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

gboolean
snapshot_has_wanted_scope(const SnapshotCache *cache, Snapshot *snapshot, const char *sql)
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
    return !snapshot_widen_scope(cache, snapshot, sql);
}
