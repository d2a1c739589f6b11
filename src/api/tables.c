/* tables.c: the public list of tables. */
#include "agent/agent.h"

struct AskdbTables {
    Schema *schema;
    size_t count;
};

AskdbTables *
askdb_list_tables(Askdb *askdb, size_t limit, const AskdbCancel *cancel, AskdbError **error)
{
    g_autoptr(GError) cause = NULL;
    Schema *schema = executor_schema(askdb->executor, cancel, &cause);
    AskdbTables *tables;

    if (schema == NULL) {
        error_export(cause, error);
        return NULL;
    }
    tables = g_new(AskdbTables, 1);
    *tables =
        (AskdbTables){schema, limit == 0 ? schema->tables->len : MIN(limit, schema->tables->len)};
    return tables;
}

static const Table *
table_at(const AskdbTables *tables, size_t table)
{
    return tables->schema->tables->pdata[table];
}

static const Column *
column_at(const AskdbTables *tables, size_t table, size_t column)
{
    return table_at(tables, table)->columns->pdata[column];
}

size_t
askdb_tables_count(const AskdbTables *tables)
{
    return tables->count;
}

const char *
askdb_tables_schema(const AskdbTables *tables, size_t table)
{
    return table_at(tables, table)->schema;
}

const char *
askdb_tables_name(const AskdbTables *tables, size_t table)
{
    return table_at(tables, table)->name;
}

bool
askdb_tables_needs_schema(const AskdbTables *tables, size_t table)
{
    return table_at(tables, table)->needs_schema;
}

bool
askdb_tables_is_view(const AskdbTables *tables, size_t table)
{
    return table_is_view(table_at(tables, table));
}

size_t
askdb_tables_column_count(const AskdbTables *tables, size_t table)
{
    return table_at(tables, table)->columns->len;
}

const char *
askdb_tables_column_name(const AskdbTables *tables, size_t table, size_t column)
{
    return column_at(tables, table, column)->name;
}

const char *
askdb_tables_column_type(const AskdbTables *tables, size_t table, size_t column)
{
    return column_at(tables, table, column)->type;
}

bool
askdb_tables_column_is_hidden(const AskdbTables *tables, size_t table, size_t column)
{
    return column_at(tables, table, column)->hidden_source != NULL;
}

char *
askdb_tables_json(const AskdbTables *tables)
{
    GString *json = g_string_new("{\"tables\":[");

    for (size_t table = 0; table < askdb_tables_count(tables); table++) {
        emit_separator(json);
        g_string_append_c(json, '{');
        emit_string_member(json, "schema", table_at(tables, table)->schema);
        emit_string_member(json, "name", table_at(tables, table)->name);
        emit_string_member(json, "kind", table_is_view(table_at(tables, table)) ? "view" : "table");
        g_string_append(json, ",\"columns\":[");
        for (size_t column = 0; column < askdb_tables_column_count(tables, table); column++) {
            emit_separator(json);
            g_string_append_c(json, '{');
            emit_string_member(json, "name", column_at(tables, table, column)->name);
            emit_string_member(json, "type", column_at(tables, table, column)->type);
            if (askdb_tables_column_is_hidden(tables, table, column))
                g_string_append(json, ",\"hidden\":true");
            g_string_append_c(json, '}');
        }
        g_string_append(json, "]}");
    }
    return g_string_free(g_string_append(json, "]}"), FALSE);
}

void
askdb_tables_free(AskdbTables *tables)
{
    if (tables != NULL)
        schema_unref(tables->schema);
    g_free(tables);
}

AskdbTables *
askdb_search_tables(Askdb *askdb G_GNUC_UNUSED, const char *text G_GNUC_UNUSED,
                    size_t limit G_GNUC_UNUSED, const AskdbCancel *cancel G_GNUC_UNUSED,
                    AskdbError **error)
{
    g_autoptr(GError) cause = NULL;

    fail(&cause, ERROR_CONFIG, "Leave it out.", "this version cannot search");
    error_export(cause, error);
    return NULL;
}
