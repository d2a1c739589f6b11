/* tables.c: the public list of tables. */
#include "agent/agent.h"
#include "base/text.h"

struct AskdbTables {
    Schema *schema;
    GPtrArray *listed; /* of Table */
};

static AskdbTables *
tables_new(Schema *schema, GPtrArray *listed)
{
    AskdbTables *tables = g_new(AskdbTables, 1);

    *tables = (AskdbTables){schema_ref(schema), listed};
    return tables;
}

AskdbTables *
askdb_list_tables(Askdb *askdb, size_t limit, const AskdbCancel *cancel, AskdbError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(Schema) schema = executor_schema(askdb->executor, cancel, &cause);
    GPtrArray *listed;

    if (schema == NULL) {
        error_export(cause, error);
        return NULL;
    }
    listed = g_ptr_array_new();
    for (guint i = 0; i < schema->tables->len && (limit == 0 || i < limit); i++)
        g_ptr_array_add(listed, schema->tables->pdata[i]);
    return tables_new(schema, listed);
}

static AskdbTables *
search_tables(Askdb *askdb, const char *text, size_t limit, const Caller *caller, GError **error)
{
    g_autoptr(Schema) schema = NULL;
    GPtrArray *ranked;

    if (text == NULL || text_is_blank(text)) {
        fail(error, ERROR_CONFIG, "Give a question, or a few words about the tables.",
             "the text to search for is empty");
        return NULL;
    }
    if (strlen(text) > MAX_QUESTION_BYTES) {
        fail(error, ERROR_CONFIG, "Shorten it.", "the text to search for is longer than %d bytes",
             MAX_QUESTION_BYTES);
        return NULL;
    }
    schema = executor_schema(askdb->executor, caller->cancel, error);
    ranked = schema ? finder_rank(askdb->finder, schema, text, NULL, limit, caller, error) : NULL;
    return ranked ? tables_new(schema, ranked) : NULL;
}

AskdbTables *
askdb_search_tables_with_events(Askdb *askdb, const char *text, size_t limit,
                                AskdbEventHandler on_event, void *user_data,
                                const AskdbCancel *cancel, AskdbError **error)
{
    g_autoptr(GError) cause = NULL;
    AskdbTables *tables =
        search_tables(askdb, text, limit, &(Caller){on_event, user_data, cancel}, &cause);

    if (tables == NULL)
        error_export(cause, error);
    return tables;
}

AskdbTables *
askdb_search_tables(Askdb *askdb, const char *text, size_t limit, const AskdbCancel *cancel,
                    AskdbError **error)
{
    return askdb_search_tables_with_events(askdb, text, limit, NULL, NULL, cancel, error);
}

static const Table *
table_at(const AskdbTables *tables, size_t table)
{
    return tables->listed->pdata[table];
}

static const Column *
column_at(const AskdbTables *tables, size_t table, size_t column)
{
    return table_at(tables, table)->columns->pdata[column];
}

size_t
askdb_tables_count(const AskdbTables *tables)
{
    return tables->listed->len;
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
    if (tables == NULL)
        return;
    g_ptr_array_unref(tables->listed);
    schema_unref(tables->schema);
    g_free(tables);
}
