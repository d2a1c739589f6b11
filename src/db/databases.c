#include "db/databases.h"

#include "db/conventions.h"
#include "sql/lexer.h"

const char *
cell_text(const AskdbQuery *rows, size_t row, size_t column)
{
    /* A proxy, or another server that speaks the protocol, may answer with less than was asked. */
    const gboolean is_there =
        column < askdb_query_column_count(rows) && row < askdb_query_row_count(rows);
    const char *text = is_there ? askdb_query_value_text(rows, row, column) : NULL;

    return text ? text : "";
}

static gboolean
holds(const GPtrArray *names, const char *name)
{
    return g_ptr_array_find_with_equal_func((GPtrArray *)names, name, g_str_equal, NULL);
}

/* Whether the server minds case depends on its system, and reading one too many is harmless. */
static gboolean
is_asked_for(const char *const *names, const char *name)
{
    while (*names != NULL && g_ascii_strcasecmp(*names, name) != 0)
        names++;
    return *names != NULL;
}

Databases *
databases_new(const AskdbQuery *names, const char *named, const char *current,
              const SchemaScope *scope, const Dialect *dialect)
{
    Databases *databases = g_new(Databases, 1);
    GString *list = g_string_new("(");

    *databases = (Databases){
        .current = g_strdup(current),
        .listed = g_ptr_array_new_with_free_func(g_free),
        .unlisted = g_ptr_array_new_with_free_func(g_free),
        .unread = g_ptr_array_new_with_free_func(g_free),
        .tables = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    sql_append_string(list, dialect, named ? named : "");
    if (named != NULL)
        g_ptr_array_add(databases->listed, g_strdup(named));
    for (size_t row = 0; row < askdb_query_row_count(names); row++) {
        const char *name = cell_text(names, row, 0);
        GPtrArray *group = databases->unread;

        if (g_strcmp0(name, named) == 0)
            continue;
        if (named == NULL || is_asked_for(scope->listed, name))
            group = databases->listed;
        else if (is_asked_for(scope->unlisted, name))
            group = databases->unlisted;
        g_ptr_array_add(group, g_strdup(name));
        if (group != databases->unread)
            sql_append_string(g_string_append(list, ", "), dialect, name);
    }
    databases->sql_list = g_string_free(g_string_append_c(list, ')'), FALSE);
    return databases;
}

void
databases_free(Databases *databases)
{
    g_free(databases->current);
    g_ptr_array_unref(databases->listed);
    g_ptr_array_unref(databases->unlisted);
    g_ptr_array_unref(databases->unread);
    g_free(databases->sql_list);
    g_hash_table_unref(databases->tables);
    g_free(databases);
}

Schema *
databases_new_schema(const Databases *databases, const char *version, const char *time_zone)
{
    Schema *schema = schema_new(version);

    schema->time_zone = schema_text(time_zone);
    for (guint i = 0; i < databases->unread->len; i++)
        g_ptr_array_add(schema->unread, g_strdup(databases->unread->pdata[i]));
    return schema;
}

static char *
table_key(const char *database, const char *name)
{
    return g_strdup_printf("%zu %s%s", strlen(database), database, name);
}

Table *
databases_add_table(Databases *databases, Schema *schema, const char *database, const char *name,
                    TableKind kind)
{
    const gboolean is_listed = holds(databases->listed, database);
    Table *table;

    if (!is_listed && !holds(databases->unlisted, database))
        return NULL;
    table = is_listed && kind != TABLE_PART ? schema_add_table(schema, database, name)
                                            : schema_add_unlisted_table(schema, database, name);
    table->kind = kind;
    table->needs_schema = g_strcmp0(database, databases->current) != 0;
    g_hash_table_insert(databases->tables, table_key(database, name), table);
    return table;
}

Table *
databases_find_table(const Databases *databases, const char *database, const char *name)
{
    g_autofree char *key = table_key(database, name);

    return g_hash_table_lookup(databases->tables, key);
}

static void
digest_text(GChecksum *digest, const char *text)
{
    g_checksum_update(digest, (const guchar *)text, (gssize)strlen(text) + 1);
}

char *
databases_fingerprint(const Databases *databases, const AskdbQuery *const *parts)
{
    const GPtrArray *groups[] = {databases->listed, databases->unlisted, databases->unread};
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);

    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++) {
        for (guint j = 0; j < groups[i]->len; j++)
            digest_text(digest, groups[i]->pdata[j]);
        digest_text(digest, "");
    }
    for (; *parts != NULL; parts++) {
        for (size_t row = 0; row < askdb_query_row_count(*parts); row++) {
            for (size_t column = 0; column < askdb_query_column_count(*parts); column++)
                digest_text(digest, cell_text(*parts, row, column));
        }
    }
    return g_strdup(g_checksum_get_string(digest));
}

void
column_read_enum(Column *column, const Dialect *dialect)
{
    for (Token token = lex_code(dialect, column->type); token.kind != TOKEN_END;
         token = lex_code(dialect, token.end)) {
        if (token.kind == TOKEN_STRING)
            g_ptr_array_add(column->enum_values, token_text(token));
    }
}
