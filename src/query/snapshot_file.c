/* snapshot_file.c: what of a snapshot goes into the catalog cache, and what may come back. */
#include "catalog/cache.h"
#include "catalog/cache_profiles.h"
#include "catalog/cache_schema.h"
#include "catalog/profile_text.h"
#include "query/snapshot_private.h"
#include "sql/lexer.h"

/* No fingerprint covers the estimates of tables' sizes. */
#define MAX_SAVED_SECONDS (24L * 3600)

static gboolean
quotes_password(const Dialect *dialect, const char *sql)
{
    for (Token token = lex_token(dialect, sql ? sql : ""); token.kind != TOKEN_END;
         token = lex_token(dialect, token.end)) {
        g_autofree char *text = token.kind == TOKEN_STRING ? token_name(token) : NULL;

        if (text != NULL && text_holds_login(text))
            return TRUE;
    }
    return FALSE;
}

/* A view or a function that reaches another server can spell out how it logs in. */
static gboolean
holds_password(const Schema *schema, const Dialect *dialect)
{
    const GPtrArray *lists[] = {schema->tables, schema->unlisted};
    gboolean is_found = FALSE;

    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++) {
        for (guint i = 0; i < lists[list]->len && !is_found; i++)
            is_found = quotes_password(dialect, ((Table *)lists[list]->pdata[i])->definition);
    }
    for (guint i = 0; i < schema->routines->len && !is_found; i++)
        is_found = quotes_password(dialect, ((Routine *)schema->routines->pdata[i])->body);
    return is_found;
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

void
snapshot_save(const SnapshotCache *cache, Snapshot *snapshot, char *data_version)
{
    g_autoptr(GString) content = g_string_new(NULL);

    if (snapshot->schema->tables->len == 0 ||
        holds_password(snapshot->schema, pool_dialect(cache->pool)))
        return;
    move_heading(&(Fields){content}, snapshot, &data_version, &(gint64){time(NULL)});
    g_string_append_len(content, snapshot->packed->str, (gssize)snapshot->packed->len);
    catalog_cache_write(pool_identity(cache->pool), CACHED_SCHEMA, content);
    catalog_cache_prune();
}

Snapshot *
snapshot_load(const SnapshotCache *cache, const char *data_version, const char *sql)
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
    return snapshot->schema && snapshot_has_wanted_scope(cache, snapshot, sql)
               ? g_steal_pointer(&snapshot)
               : NULL;
}

void
snapshot_save_profiles(const SnapshotCache *cache, const Snapshot *snapshot)
{
    g_autoptr(GString) content = profiles_pack(snapshot->schema);

    catalog_cache_write(pool_identity(cache->pool), CACHED_PROFILES, content);
}

void
snapshot_load_profiles(const SnapshotCache *cache, Snapshot *snapshot, const Snapshot *earlier)
{
    g_autoptr(GString) content = NULL;

    if (!cache->keeps_profiles) {
        catalog_cache_remove(pool_identity(cache->pool), CACHED_PROFILES);
        return;
    }
    content = catalog_cache_read(pool_identity(cache->pool), CACHED_PROFILES);
    if (content == NULL && earlier != NULL)
        content = profiles_pack(earlier->schema);
    if (content != NULL && !profiles_unpack(snapshot->schema, content))
        snapshot_save_profiles(cache, snapshot);
}
