/* catalog.c: read a SQLite database's tables, views, columns and keys. */
#include "base/cancel.h"
#include "base/error.h"
#include "base/text.h"
#include "db/sqlite/connection.h"

/* Shadow tables are the inner parts of full-text and spatial indexes. */
#define TABLES_SQL                                                                                 \
    "SELECT name, type FROM pragma_table_list WHERE schema = 'main' AND type <> 'shadow' "         \
    "AND name NOT LIKE 'sqlite\\_%' ESCAPE '\\' ORDER BY name COLLATE NOCASE"
#define COLUMNS_SQL "SELECT name, type, pk, hidden FROM pragma_table_xinfo(?1) WHERE hidden <> 1"
/* A key that names no target column means the target's primary key. */
#define KEYS_SQL                                                                                   \
    "SELECT id, \"table\", \"from\", coalesce(\"to\", (SELECT name "                               \
    "FROM pragma_table_info(k.\"table\") WHERE pk = k.seq + 1), 'rowid') "                         \
    "FROM pragma_foreign_key_list(?1) AS k ORDER BY id DESC, seq"

static const char *
text_at(sqlite3_stmt *statement, int column)
{
    const char *text = (const char *)sqlite3_column_text(statement, column);

    return text ? text : "";
}

/* Any SQLite column can hold text, so only those declared as something else are left out. */
static gboolean
may_hold_text(const char *type)
{
    static const char *const OTHERS[] = {"INT", "REAL", "FLOA", "DOUB", "NUM", "DEC", "BLOB", NULL};

    return !text_contains_any(type, OTHERS);
}

static int
read_columns(sqlite3_stmt *statement, Table *table, gboolean is_stored)
{
    int status;

    while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
        Column *column = table_add_column(table, text_at(statement, 0), text_at(statement, 1));

        column->is_primary_key = sqlite3_column_int(statement, 2) > 0;
        column->can_sample =
            is_stored && sqlite3_column_int(statement, 3) == 0 && may_hold_text(column->type);
    }
    return status;
}

static int
read_keys(sqlite3_stmt *statement, Table *table)
{
    ForeignKey *key = NULL;
    int key_id = -1;
    int status;

    while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
        if (key == NULL || sqlite3_column_int(statement, 0) != key_id)
            key = table_add_foreign_key(table, table->schema, text_at(statement, 1));
        key_id = sqlite3_column_int(statement, 0);
        foreign_key_add_pair(key, text_at(statement, 2), text_at(statement, 3));
    }
    return status;
}

static int
read_table(Schema *schema, sqlite3_stmt *tables, sqlite3_stmt *columns, sqlite3_stmt *keys)
{
    Table *table = schema_add_table(schema, "main", text_at(tables, 0));
    int status;

    table->kind = g_str_equal(text_at(tables, 1), "view") ? TABLE_VIEW : TABLE_STORED;
    sqlite3_reset(columns);
    sqlite3_reset(keys);
    sqlite3_bind_value(columns, 1, sqlite3_column_value(tables, 0));
    sqlite3_bind_value(keys, 1, sqlite3_column_value(tables, 0));
    status = read_columns(columns, table, g_str_equal(text_at(tables, 1), "table"));
    if (status == SQLITE_DONE)
        return read_keys(keys, table);
    /* A view of a dropped table, or a table of a missing module, cannot be asked about. */
    g_ptr_array_remove_index(schema->tables, schema->tables->len - 1);
    return status == SQLITE_ERROR || status == SQLITE_AUTH ? SQLITE_DONE : status;
}

Schema *
sqlite_read_schema(Connection *handle, const SchemaScope *scope G_GNUC_UNUSED,
                   const AskdbCancel *cancel, GError **error)
{
    SqliteConnection *connection = handle;
    g_autoptr(Schema) schema = schema_new(sqlite3_libversion());
    g_autoptr(sqlite3_stmt) tables = NULL;
    g_autoptr(sqlite3_stmt) columns = NULL;
    g_autoptr(sqlite3_stmt) keys = NULL;
    int status = SQLITE_ERROR;

    connection->cancel = cancel;
    g_clear_pointer(&connection->denied, g_free);
    if (sqlite3_prepare_v2(connection->db, TABLES_SQL, -1, &tables, NULL) == SQLITE_OK &&
        sqlite3_prepare_v2(connection->db, COLUMNS_SQL, -1, &columns, NULL) == SQLITE_OK &&
        sqlite3_prepare_v2(connection->db, KEYS_SQL, -1, &keys, NULL) == SQLITE_OK)
        status = sqlite3_step(tables);
    while (status == SQLITE_ROW && !askdb_cancel_is_requested(cancel)) {
        status = read_table(schema, tables, columns, keys);
        if (status == SQLITE_DONE)
            status = sqlite3_step(tables);
    }
    if (status == SQLITE_DONE)
        return g_steal_pointer(&schema);
    sqlite_fail(connection, error);
    return NULL;
}
