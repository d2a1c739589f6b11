/* migrate.c: the store's format. A released migration never changes; a change is a new one. */
#include "base/text.h"
#include "store/backend.h"

#define VERSION_TABLE "askdb_format"

extern const char embedded_store_1[];
extern const char embedded_store_2[];

static const char *const MIGRATIONS[] = {embedded_store_1, embedded_store_2};

/* 0 for an empty database. */
static gboolean
read_version(const Backend *backend, void *connection, const char *name, size_t *version,
             GError **error)
{
    g_autoptr(AskdbQuery) tables =
        backend->run(connection, &(Statement){backend->list_tables}, error);
    g_autoptr(AskdbQuery) versions = NULL;
    gboolean is_store = FALSE;

    *version = 0;
    if (tables == NULL || result_is_empty(tables))
        return tables != NULL;
    for (size_t row = 0; row < askdb_query_row_count(tables); row++)
        is_store |= g_str_equal(result_value(tables, row, 0)->text, VERSION_TABLE);
    if (!is_store)
        return fail(error, ERROR_CONFIG,
                    "--store names askdb's own state: give it a new or empty database. The data to "
                    "ask about goes with --db.",
                    "\"%s\" holds other tables, so it cannot be the store", name);
    versions =
        backend->run(connection, &(Statement){"SELECT max(version) FROM " VERSION_TABLE}, error);
    if (versions == NULL)
        return FALSE;
    *version = (size_t)result_value(versions, 0, 0)->number;
    return *version <= G_N_ELEMENTS(MIGRATIONS) ||
           fail(error, ERROR_CONFIG, "Upgrade askdb, or name another store with --store.",
                "store \"%s\" has format %zu, from a newer askdb", name, *version);
}

static gboolean
apply(const Backend *backend, void *connection, size_t version, GError **error)
{
    g_autofree char *steps =
        text_fill(MIGRATIONS[version], (const char *[]){"serial", backend->serial, NULL});
    g_autofree char *script =
        g_strdup_printf("CREATE TABLE IF NOT EXISTS " VERSION_TABLE " (version INTEGER NOT NULL);\n"
                        "%s\nINSERT INTO " VERSION_TABLE " VALUES (%zu)",
                        steps, version + 1);

    return backend->run_script(connection, script, error);
}

/* A failure leaves the transaction open, and closing the connection rolls it back. */
gboolean
store_migrate(const Backend *backend, void *connection, const char *name, GError **error)
{
    size_t version;

    if (!read_version(backend, connection, name, &version, error) ||
        !backend->adopt(connection, error))
        return FALSE;
    if (version == G_N_ELEMENTS(MIGRATIONS))
        return TRUE;
    /* Another process may have got there first. */
    if (!backend->run_script(connection, backend->begin_alone, error) ||
        !read_version(backend, connection, name, &version, error))
        return FALSE;
    for (; version < G_N_ELEMENTS(MIGRATIONS); version++) {
        if (!apply(backend, connection, version, error))
            return FALSE;
    }
    return backend->run_script(connection, "COMMIT", error);
}
