/* catalog.c: read tables, views, columns, keys and functions from information_schema. */
#include "base/error.h"
#include "base/text.h"
#include "db/conventions.h"
#include "db/databases.h"
#include "db/mysql/connection.h"

#define DATABASES_SQL                                                                              \
    "SELECT SCHEMA_NAME FROM information_schema.SCHEMATA WHERE SCHEMA_NAME NOT IN "                \
    "('information_schema', 'mysql', 'performance_schema', 'sys') ORDER BY 1"
#define ZONE_SQL "IF(@@time_zone = 'SYSTEM', @@system_time_zone, @@time_zone)"
#define TEXT_TYPES "CHAR VARCHAR TINYTEXT TEXT MEDIUMTEXT LONGTEXT"

typedef struct {
    Schema *schema;
    Databases *databases;
    const Dialect *dialect;
    const AskdbQuery *rows;
    size_t row;
} Reader;

static const char *
cell(const Reader *reader, size_t column)
{
    return cell_text(reader->rows, reader->row, column);
}

/* Each list starts with a table's database and name. */
static Table *
row_table(const Reader *reader)
{
    return databases_find_table(reader->databases, cell(reader, 0), cell(reader, 1));
}

static void
take_table(Reader *reader)
{
    const gboolean is_view = strstr(cell(reader, 2), "VIEW") != NULL;
    const TableKind kind = g_str_equal(cell(reader, 2), "SEQUENCE") ? TABLE_PART : TABLE_STORED;
    Table *table = databases_add_table(reader->databases, reader->schema, cell(reader, 0),
                                       cell(reader, 1), is_view ? TABLE_VIEW : kind);

    /* A view's comment is the word VIEW, or an error. */
    if (table == NULL || is_view)
        return;
    table->comment = schema_text(cell(reader, 3));
    if (*cell(reader, 4) != '\0')
        table->row_estimate = g_ascii_strtoll(cell(reader, 4), NULL, 10);
}

static void
take_view(Reader *reader)
{
    Table *table = row_table(reader);

    if (table != NULL && table->definition == NULL)
        table->definition = schema_text(cell(reader, 2));
}

static void
take_column(Reader *reader)
{
    Table *table = row_table(reader);
    Column *column = table ? table_add_column(table, cell(reader, 2), cell(reader, 3)) : NULL;
    const char *type = cell(reader, 3);
    const size_t length = strcspn(type, "( ");

    if (column == NULL)
        return;
    column->comment = schema_text(cell(reader, 4));
    column->is_outside_star = strstr(cell(reader, 5), "INVISIBLE") != NULL;
    column->expression = schema_text(cell(reader, 6));
    column->is_stored = table->kind == TABLE_STORED && column->expression == NULL;
    column->can_sample = column->is_stored && word_is_one_of(type, length, TEXT_TYPES);
    if (word_is_one_of(type, length, "ENUM SET"))
        column_read_enum(column, reader->dialect);
}

static void
take_key_column(Reader *reader)
{
    Table *table = row_table(reader);
    const char *name = cell(reader, 3);
    const gboolean is_first = g_str_equal(cell(reader, 4), "1");
    Column *column = table ? (Column *)table_find_column(table, name) : NULL;

    if (column == NULL)
        return;
    if (*cell(reader, 6) != '\0') {
        GPtrArray *keys = table->foreign_keys;

        foreign_key_add_pair(is_first || keys->len == 0
                                 ? table_add_foreign_key(table, cell(reader, 5), cell(reader, 6))
                                 : keys->pdata[keys->len - 1],
                             name, cell(reader, 7));
    } else if (g_str_equal(cell(reader, 2), "PRIMARY")) {
        column->is_primary_key = TRUE;
    } else {
        GPtrArray *keys = table->unique_keys;

        g_ptr_array_add(is_first || keys->len == 0 ? table_add_unique_key(table)
                                                   : keys->pdata[keys->len - 1],
                        g_strdup(name));
    }
}

static void
take_routine(Reader *reader)
{
    /* Under these modes its text would not be read as the server reads it. */
    static const char *const FOREIGN[] = {"ANSI_QUOTES", "NO_BACKSLASH_ESCAPES", NULL};
    Routine *routine = schema_add_routine(reader->schema, cell(reader, 0), cell(reader, 1));

    if (text_contains_any(cell(reader, 4), FOREIGN) && strpbrk(cell(reader, 2), "\"\\[") != NULL)
        return;
    routine->body = schema_text(cell(reader, 2));
    routine->body_kind = routine->body ? BODY_PROCEDURAL : BODY_OPAQUE;
    routine->is_stable = g_str_equal(cell(reader, 3), "YES");
}

/* Both the schema and its fingerprint come from these, so that they cannot disagree. */
static const struct {
    const char *columns;
    const char *unstable; /* further columns, which change without the schema */
    const char *source;   /* a list of databases follows */
    const char *order;
    void (*take)(Reader *reader);
} LISTS[] = {
    {"TABLE_SCHEMA, TABLE_NAME, TABLE_TYPE, TABLE_COMMENT", ", TABLE_ROWS",
     "TABLES WHERE TABLE_SCHEMA", "1, 2", take_table},
    {"TABLE_SCHEMA, TABLE_NAME, VIEW_DEFINITION", "", "VIEWS WHERE TABLE_SCHEMA", "NULL",
     take_view},
    {"TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME, COLUMN_TYPE, COLUMN_COMMENT, EXTRA, "
     "GENERATION_EXPRESSION, ORDINAL_POSITION",
     "", "COLUMNS WHERE TABLE_SCHEMA", "ORDINAL_POSITION", take_column},
    {"TABLE_SCHEMA, TABLE_NAME, CONSTRAINT_NAME, COLUMN_NAME, ORDINAL_POSITION, "
     "REFERENCED_TABLE_SCHEMA, REFERENCED_TABLE_NAME, REFERENCED_COLUMN_NAME",
     "", "KEY_COLUMN_USAGE WHERE TABLE_SCHEMA", "3, REFERENCED_TABLE_NAME, 5", take_key_column},
    {"ROUTINE_SCHEMA, ROUTINE_NAME, ROUTINE_DEFINITION, IS_DETERMINISTIC, SQL_MODE", "",
     "ROUTINES WHERE ROUTINE_TYPE = 'FUNCTION' AND ROUTINE_SCHEMA", "1, 2", take_routine},
};

static Databases *
read_databases(MyConnection *connection, const SchemaScope *scope, GError **error)
{
    g_autoptr(AskdbQuery) names = my_read(connection, DATABASES_SQL, error);

    return names ? databases_new(names, connection->database, connection->database, scope,
                                 my_dialect(connection))
                 : NULL;
}

/* The functions that were loaded from libraries, if the account may see them. */
static AskdbQuery *
read_loaded(MyConnection *connection, GError **error)
{
    g_autoptr(GError) cause = NULL;
    AskdbQuery *names = my_read(connection, "SELECT name FROM mysql.func ORDER BY 1", &cause);

    if (error_is(cause, ERROR_QUERY))
        return my_read(connection, "SELECT '' LIMIT 0", error);
    if (names == NULL)
        fail_with(error, &cause);
    return names;
}

/* The server adds up a digest of each row, so that only a few bytes travel. */
static char *
fingerprint(MyConnection *connection, const SchemaScope *scope, GError **error)
{
    g_autoptr(Databases) databases = read_databases(connection, scope, error);
    g_autoptr(GString) sql = g_string_new("SELECT " ZONE_SQL ", VERSION()");
    g_autoptr(AskdbQuery) loaded = databases ? read_loaded(connection, error) : NULL;
    g_autoptr(AskdbQuery) sums = NULL;

    if (loaded == NULL)
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(LISTS); i++) {
        g_auto(GStrv) names = g_strsplit(LISTS[i].columns, ", ", -1);
        g_autofree char *bytes = g_strjoinv(" AS BINARY), CAST(", names);

        g_string_append_printf(sql,
                               ", (SELECT SUM(CRC32(CONCAT_WS(0x00, CAST(%s AS BINARY)))) "
                               "FROM information_schema.%s IN %s)",
                               bytes, LISTS[i].source, databases->sql_list);
    }
    sums = my_read(connection, sql->str, error);
    return sums ? databases_fingerprint(databases, (const AskdbQuery *[]){sums, loaded, NULL})
                : NULL;
}

char *
my_fingerprint(Connection *handle, const SchemaScope *scope, const AskdbCancel *cancel,
               GError **error)
{
    char *digest =
        my_begin(handle, &CATALOG_LIMITS, cancel, error) ? fingerprint(handle, scope, error) : NULL;

    my_end(handle);
    return digest;
}

static gboolean
read_lists(MyConnection *connection, Reader *reader, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(LISTS); i++) {
        g_autofree char *sql = g_strdup_printf(
            "SELECT %s%s FROM information_schema.%s IN %s ORDER BY %s", LISTS[i].columns,
            LISTS[i].unstable, LISTS[i].source, reader->databases->sql_list, LISTS[i].order);
        g_autoptr(AskdbQuery) rows = my_read(connection, sql, error);

        if (rows == NULL)
            return FALSE;
        reader->rows = rows;
        for (reader->row = 0; reader->row < askdb_query_row_count(rows); reader->row++)
            LISTS[i].take(reader);
    }
    return TRUE;
}

static Schema *
read_schema(MyConnection *connection, const SchemaScope *scope, GError **error)
{
    g_autoptr(Databases) databases = read_databases(connection, scope, error);
    g_autoptr(AskdbQuery) loaded = databases ? read_loaded(connection, error) : NULL;
    g_autoptr(AskdbQuery) facts =
        loaded ? my_read(connection, "SELECT SUBSTRING_INDEX(VERSION(), '-', 1), " ZONE_SQL, error)
               : NULL;
    g_autoptr(Schema) schema = NULL;

    if (facts == NULL)
        return NULL;
    schema = databases_new_schema(databases, cell_text(facts, 0, 0), cell_text(facts, 0, 1));
    for (size_t row = 0; row < askdb_query_row_count(loaded); row++)
        schema_add_routine(schema, "", cell_text(loaded, row, 0));
    if (!read_lists(connection, &(Reader){schema, databases, my_dialect(connection)}, error))
        return NULL;
    /* A view of a dropped table has no columns, and cannot be asked about. */
    for (guint i = schema->tables->len; i-- > 0;) {
        if (((Table *)schema->tables->pdata[i])->columns->len == 0)
            g_ptr_array_add(schema->unlisted, g_ptr_array_steal_index(schema->tables, i));
    }
    return g_steal_pointer(&schema);
}

Schema *
my_read_schema(Connection *handle, const SchemaScope *scope, const AskdbCancel *cancel,
               GError **error)
{
    Schema *schema =
        my_begin(handle, &CATALOG_LIMITS, cancel, error) ? read_schema(handle, scope, error) : NULL;

    my_end(handle);
    return schema;
}
