/* catalog.c: turn the answers to queries/ into a Schema. Each file there names its columns. */
#include "base/text.h"
#include "db/postgres/connection.h"

/* So that nobody who can create a function or an operator has it run by our queries. */
#define PIN_PATH_SQL "SET LOCAL search_path = pg_catalog, pg_temp"
/* Compiling takes longer than any of these queries, and cannot be cancelled. */
#define NO_JIT_SQL "SET LOCAL jit = off"
#define FIRST_WITH_SQL_BODIES 140000

extern const char embedded_postgres_columns[], embedded_postgres_definitions[],
    embedded_postgres_enums[], embedded_postgres_fingerprint[], embedded_postgres_keys[],
    embedded_postgres_routines[], embedded_postgres_tables[];

typedef struct {
    Schema *schema;
    GHashTable *tables; /* by oid */
    const PGresult *reply;
    int row;
} Reader;

static const char *
text_at(const Reader *reader, const char *name)
{
    return PQgetvalue(reader->reply, reader->row, PQfnumber(reader->reply, name));
}

static gboolean
is_true(const Reader *reader, const char *name)
{
    return *text_at(reader, name) == 't';
}

static void
read_table(Reader *reader, Table *table)
{
    const char kind = *text_at(reader, "relkind");

    table = (is_true(reader, "is_listed") ? schema_add_table : schema_add_unlisted_table)(
        reader->schema, text_at(reader, "nspname"), text_at(reader, "relname"));
    table->kind = is_true(reader, "relispartition") ? TABLE_PART
                  : kind == 'v'                     ? TABLE_VIEW
                  : kind == 'm'                     ? TABLE_MATERIALIZED_VIEW
                                                    : TABLE_STORED;
    table->needs_schema = TRUE;
    table->comment = schema_text(text_at(reader, "comment"));
    table->parent_schema = schema_text(text_at(reader, "parent_schema"));
    table->parent = schema_text(text_at(reader, "parent"));
    table->is_in_parent = table->parent != NULL;
    table->row_estimate = g_ascii_strtoll(text_at(reader, "row_estimate"), NULL, 10);
    g_hash_table_insert(reader->tables, g_strdup(text_at(reader, "oid")), table);
}

static void
read_column(Reader *reader, Table *table)
{
    Column *column;

    if (*text_at(reader, "attname") == '\0') {
        table->needs_schema = !is_true(reader, "is_visible");
        return;
    }
    column = table_add_column(table, text_at(reader, "attname"), text_at(reader, "type"));
    column->comment = schema_text(text_at(reader, "comment"));
    column->is_stored = is_true(reader, "is_stored");
    column->can_sample = column->is_stored && is_true(reader, "is_text");
}

/* Names differ here by case alone. */
static Column *
column_at(const Reader *reader, const Table *table)
{
    g_autofree char *name = g_utf8_make_valid(text_at(reader, "attname"), -1);

    for (guint i = 0; i < table->columns->len; i++) {
        if (g_str_equal(((Column *)table->columns->pdata[i])->name, name))
            return table->columns->pdata[i];
    }
    return NULL;
}

static void
read_enum_value(Reader *reader, Table *table)
{
    g_ptr_array_add(column_at(reader, table)->enum_values,
                    g_utf8_make_valid(text_at(reader, "enumlabel"), -1));
}

static void
read_key_column(Reader *reader, Table *table)
{
    const gboolean is_first = is_true(reader, "is_first");
    const char kind = *text_at(reader, "kind");
    Column *column = column_at(reader, table);

    if (kind == 'p') {
        column->is_primary_key = TRUE;
    } else if (kind == 'u') {
        if (is_first)
            table_add_unique_key(table);
        g_ptr_array_add(table->unique_keys->pdata[table->unique_keys->len - 1],
                        g_strdup(column->name));
    } else {
        if (is_first)
            table_add_foreign_key(table, text_at(reader, "target_schema"),
                                  text_at(reader, "target"));
        foreign_key_add_pair(table->foreign_keys->pdata[table->foreign_keys->len - 1], column->name,
                             text_at(reader, "target_column"));
    }
}

static void
read_definition(Reader *reader, Table *table)
{
    Column *column = column_at(reader, table);

    *(column ? &column->expression : &table->definition) = schema_text(text_at(reader, "text"));
    reader->schema->is_partial |= is_true(reader, "is_locked");
}

static void
read_routine(Reader *reader, Table *table G_GNUC_UNUSED)
{
    Routine *routine =
        schema_add_routine(reader->schema, text_at(reader, "nspname"), text_at(reader, "name"));

    routine->body = schema_text(text_at(reader, "body"));
    routine->body_kind = routine->body == NULL              ? BODY_OPAQUE
                         : is_true(reader, "is_procedural") ? BODY_PROCEDURAL
                                                            : BODY_SQL;
    routine->is_stable = is_true(reader, "is_stable");
    routine->is_built_in = is_true(reader, "is_built_in");
    reader->schema->is_partial |= is_true(reader, "is_locked");
}

/* Where a query gives relid, the reader gets that table, and rows of other tables are skipped. */
static const struct {
    const char *sql;
    void (*read)(Reader *reader, Table *table);
} STEPS[] = {
    {NO_JIT_SQL},
    {PIN_PATH_SQL},
    {embedded_postgres_tables, read_table},
    {"SELECT set_config('search_path', current_setting('askdb.search_path'), true)"},
    {embedded_postgres_columns, read_column},
    {PIN_PATH_SQL},
    {embedded_postgres_enums, read_enum_value},
    {embedded_postgres_keys, read_key_column},
    {embedded_postgres_definitions, read_definition},
    {embedded_postgres_routines, read_routine},
};

static void
read_rows(Reader *reader, const PGresult *reply, void (*read)(Reader *reader, Table *table))
{
    const int relid = PQfnumber(reply, "relid");

    reader->reply = reply;
    for (reader->row = 0; read != NULL && reader->row < PQntuples(reply); reader->row++) {
        Table *table =
            relid < 0 ? NULL
                      : g_hash_table_lookup(reader->tables, PQgetvalue(reply, reader->row, relid));

        if (relid < 0 || table != NULL)
            read(reader, table);
    }
}

static gboolean
read_steps(PostgresConnection *connection, Schema *schema, GError **error)
{
    g_autoptr(GHashTable) tables = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reader reader = {schema, tables};
    const char *sql_body = PQserverVersion(connection->pg) >= FIRST_WITH_SQL_BODIES
                               ? "pg_get_function_sqlbody(p.oid)"
                               : "NULL";

    for (size_t i = 0; i < G_N_ELEMENTS(STEPS); i++) {
        g_autofree char *sql =
            text_fill(STEPS[i].sql, (const char *[]){"sql_body", sql_body, NULL});

        postgres_send(connection, sql, NULL);
    }
    postgres_send_end(connection);
    for (size_t i = 0; i < G_N_ELEMENTS(STEPS); i++) {
        g_autoptr(PGresult) reply = postgres_receive(connection, error);

        if (reply == NULL)
            return FALSE;
        read_rows(&reader, reply, STEPS[i].read);
    }
    return TRUE;
}

Schema *
postgres_read_schema(Connection *handle, const SchemaScope *scope G_GNUC_UNUSED,
                     const AskdbCancel *cancel, GError **error)
{
    PostgresConnection *connection = handle;
    const int number = PQserverVersion(connection->pg);
    g_autofree char *version = g_strdup_printf("%d.%d", number / 10000, number % 10000);
    g_autoptr(Schema) schema = schema_new(version);
    gboolean is_read;

    schema->time_zone = schema_text(PQparameterStatus(connection->pg, "TimeZone"));
    postgres_begin(connection, &CATALOG_LIMITS, cancel);
    is_read = read_steps(connection, schema, error);
    postgres_end(connection);
    return is_read ? g_steal_pointer(&schema) : NULL;
}

PGresult *
postgres_read_catalog(PostgresConnection *connection, const char *sql, const AskdbCancel *cancel,
                      GError **error)
{
    const char *const statements[] = {NO_JIT_SQL, PIN_PATH_SQL, sql};
    PGresult *reply = NULL;

    postgres_begin(connection, &CATALOG_LIMITS, cancel);
    for (size_t i = 0; i < G_N_ELEMENTS(statements); i++)
        postgres_send(connection, statements[i], NULL);
    postgres_send_end(connection);
    for (size_t i = 0; i < G_N_ELEMENTS(statements) && (i == 0 || reply != NULL); i++) {
        PQclear(reply);
        reply = postgres_receive(connection, error);
    }
    postgres_end(connection);
    return reply;
}

char *
postgres_fingerprint(Connection *handle, const SchemaScope *scope G_GNUC_UNUSED,
                     const AskdbCancel *cancel, GError **error)
{
    PostgresConnection *connection = handle;
    g_autoptr(PGresult) reply =
        postgres_read_catalog(connection, embedded_postgres_fingerprint, cancel, error);

    return reply ? g_strdup(PQgetvalue(reply, 0, 0)) : NULL;
}
