/* catalog.c: read a SQLite database's tables, views, columns and keys. */
#include "base/cancel.h"
#include "base/error.h"
#include "base/text.h"
#include "db/sqlite/connection.h"
#include "db/sqlite/declaration.h"

#define HIDDEN_IN_VIRTUAL_TABLE 1

typedef enum {
    TABLES,
    COLUMNS,
    FOREIGN_KEYS,
    UNIQUE_KEYS,
    READ_COUNT
} Read;

/* All but the first take a table's name. */
static const char *const READS[READ_COUNT] = {
    [TABLES] = "SELECT t.name, t.type, m.sql FROM pragma_table_list AS t "
               "CROSS JOIN sqlite_master AS m ON m.name = t.name AND m.type IN ('table', 'view') "
               "WHERE t.schema = 'main' AND t.name NOT LIKE 'sqlite\\_%' ESCAPE '\\' "
               "ORDER BY t.name COLLATE NOCASE",
    [COLUMNS] = "SELECT name, type, pk, hidden FROM pragma_table_xinfo(?1)",
    /* A key that names no target column means the target's primary key. */
    [FOREIGN_KEYS] = "SELECT seq, \"table\", \"from\", coalesce(\"to\", (SELECT name "
                     "FROM pragma_table_info(k.\"table\") WHERE pk = k.seq + 1), 'rowid') "
                     "FROM pragma_foreign_key_list(?1) AS k ORDER BY id DESC, seq",
    [UNIQUE_KEYS] = "SELECT c.seqno, c.name FROM pragma_index_list(?1) AS i, "
                    "pragma_index_info(i.name) AS c WHERE i.\"unique\" AND NOT i.partial "
                    "AND i.origin <> 'pk' AND NOT EXISTS (SELECT 1 FROM pragma_index_info(i.name) "
                    "WHERE name IS NULL) ORDER BY i.seq DESC, c.seqno",
};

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
read_columns(sqlite3_stmt *statement, Table *table, gboolean is_stored, const char *declaration)
{
    gboolean has_generated = FALSE;
    int status;

    while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
        Column *column = table_add_column(table, text_at(statement, 0), text_at(statement, 1));
        const int hidden = sqlite3_column_int(statement, 3);

        column->is_primary_key = sqlite3_column_int(statement, 2) > 0;
        column->is_outside_star = hidden == HIDDEN_IN_VIRTUAL_TABLE;
        column->is_stored = is_stored && hidden == 0;
        column->can_sample = column->is_stored && may_hold_text(column->type);
        has_generated |= hidden > HIDDEN_IN_VIRTUAL_TABLE;
    }
    if (has_generated)
        declaration_read_expressions(table, declaration);
    return status;
}

static int
read_foreign_keys(sqlite3_stmt *statement, Table *table)
{
    ForeignKey *key = NULL;
    int status;

    while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
        if (key == NULL || sqlite3_column_int(statement, 0) == 0)
            key = table_add_foreign_key(table, table->schema, text_at(statement, 1));
        foreign_key_add_pair(key, text_at(statement, 2), text_at(statement, 3));
    }
    return status;
}

static int
read_unique_keys(sqlite3_stmt *statement, Table *table)
{
    GPtrArray *key = NULL;
    int status;

    while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
        if (key == NULL || sqlite3_column_int(statement, 0) == 0)
            key = table_add_unique_key(table);
        g_ptr_array_add(key, g_utf8_make_valid(text_at(statement, 1), -1));
    }
    return status;
}

static void
describe_table(SqliteConnection *connection, Table *table, const char *type, const char *sql)
{
    if (g_str_equal(type, "view")) {
        table->kind = TABLE_VIEW;
        table->definition = schema_text(sql);
    } else if (g_str_equal(type, "shadow")) {
        /* An inner part of a full-text or spatial index, named after it with a suffix. */
        table->kind = TABLE_PART;
        table->parent = g_strndup(table->name, (gsize)(strrchr(table->name, '_') - table->name));
    } else if (g_str_equal(type, "virtual")) {
        table->parent = declaration_source_table(sql);
    } else {
        table->row_estimate = sqlite_estimate_rows(connection, table->name);
    }
    table->parent_schema = table->parent ? g_strdup(table->schema) : NULL;
}

static int
read_table(SqliteConnection *connection, Schema *schema, sqlite3_stmt **reads)
{
    const char *type = text_at(reads[TABLES], 1);
    const char *sql = text_at(reads[TABLES], 2);
    const gboolean is_part = g_str_equal(type, "shadow");
    GPtrArray *list = is_part ? schema->unlisted : schema->tables;
    Table *table = (is_part ? schema_add_unlisted_table
                            : schema_add_table)(schema, "main", text_at(reads[TABLES], 0));
    int status;

    describe_table(connection, table, type, sql);
    for (Read read = COLUMNS; read < READ_COUNT; read++) {
        sqlite3_reset(reads[read]);
        sqlite3_bind_value(reads[read], 1, sqlite3_column_value(reads[TABLES], 0));
    }
    status = read_columns(reads[COLUMNS], table, g_str_equal(type, "table"), sql);
    if (status == SQLITE_DONE) {
        status = read_foreign_keys(reads[FOREIGN_KEYS], table);
        return status == SQLITE_DONE ? read_unique_keys(reads[UNIQUE_KEYS], table) : status;
    }
    /* A view of a dropped table, or a table of a missing module, cannot be asked about. */
    g_ptr_array_remove_index(list, list->len - 1);
    return status == SQLITE_ERROR || status == SQLITE_AUTH ? SQLITE_DONE : status;
}

Schema *
sqlite_read_schema(Connection *handle, const SchemaScope *scope G_GNUC_UNUSED,
                   const AskdbCancel *cancel, GError **error)
{
    SqliteConnection *connection = handle;
    g_autoptr(Schema) schema = schema_new(sqlite3_libversion());
    sqlite3_stmt *reads[READ_COUNT] = {NULL};
    int status = SQLITE_OK;

    connection->cancel = cancel;
    g_clear_pointer(&connection->denied, g_free);
    for (Read read = TABLES; read < READ_COUNT && status == SQLITE_OK; read++)
        status = sqlite3_prepare_v2(connection->db, READS[read], -1, &reads[read], NULL);
    if (status == SQLITE_OK)
        status = sqlite3_step(reads[TABLES]);
    while (status == SQLITE_ROW && !askdb_cancel_is_requested(cancel)) {
        status = read_table(connection, schema, reads);
        if (status == SQLITE_DONE)
            status = sqlite3_step(reads[TABLES]);
    }
    if (status != SQLITE_DONE)
        sqlite_fail(connection, error);
    for (Read read = TABLES; read < READ_COUNT; read++)
        sqlite3_finalize(reads[read]);
    return status == SQLITE_DONE ? g_steal_pointer(&schema) : NULL;
}
