/* catalog.c: read tables, views, dictionaries, columns and functions from the system database. */
#include "base/text.h"
#include "db/clickhouse/connection.h"
#include "db/conventions.h"
#include "db/databases.h"
#include "sql/names.h"

#define DATABASES_SQL                                                                              \
    "SELECT name, timezone(), version() FROM system.databases WHERE name NOT IN ('system', "       \
    "'information_schema', 'INFORMATION_SCHEMA', '_temporary_and_external_tables') ORDER BY name"
#define IN_SCOPE " WHERE database IN {databases}"
#define TABLES_SQL(extras)                                                                         \
    "SELECT database, name, engine, engine_full, create_table_query, " extras                      \
    " FROM system.tables" IN_SCOPE " ORDER BY database, name"
#define COLUMNS_SQL                                                                                \
    "SELECT database, table, name, type, comment, default_kind, default_expression "               \
    "FROM system.columns" IN_SCOPE
#define PARTS_SQL                                                                                  \
    "SELECT database, table, sum(rows) FROM system.parts" IN_SCOPE                                 \
    " AND active GROUP BY database, table"
#define FUNCTIONS_SQL                                                                              \
    "SELECT name, create_query FROM system.functions WHERE origin != 'System' ORDER BY name"
/* Those of the server's configuration; one made by CREATE DICTIONARY is among the tables. */
#define DICTIONARIES_SQL                                                                           \
    "SELECT name, a, t FROM system.dictionaries ARRAY JOIN attribute.names AS a, "                 \
    "attribute.types AS t WHERE origin LIKE '%.xml' OR origin LIKE '%.y%ml' ORDER BY name"
/* A table's CREATE statement holds its comments, keys and definition. */
#define SUMS_SQL                                                                                   \
    "SELECT (SELECT sum(cityHash64(database, name, create_table_query)) FROM "                     \
    "system.tables" IN_SCOPE                                                                       \
    "), (SELECT sum(cityHash64(database, table, name)) FROM system.columns" IN_SCOPE ")"

typedef struct {
    ChConnection *connection;
    const AskdbCancel *cancel;
    AskdbQuery *names;
    Databases *databases;
    AskdbQuery *functions;
    AskdbQuery *dictionaries;
} Reader;

static void
reader_clear(Reader *reader)
{
    askdb_query_free(reader->names);
    g_clear_pointer(&reader->databases, databases_free);
    askdb_query_free(reader->functions);
    askdb_query_free(reader->dictionaries);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

static AskdbQuery *
read_list(const Reader *reader, const char *template, GError **error)
{
    g_autofree char *sql =
        text_fill(template, (const char *[]){"databases", reader->databases->sql_list, NULL});

    return ch_read(reader->connection, sql, reader->cancel, error);
}

/* An account may be kept from these lists; then it gets an empty one. */
static AskdbQuery *
read_if_allowed(const Reader *reader, const char *template, GError **error)
{
    g_autoptr(GError) cause = NULL;
    AskdbQuery *rows = template ? read_list(reader, template, &cause) : NULL;

    if (template == NULL || error_is(cause, ERROR_QUERY))
        result_add_column(rows = result_new(""), "", "");
    else if (rows == NULL)
        fail_with(error, &cause);
    return rows;
}

static gboolean
is_modern(const Reader *reader)
{
    return reader->connection->major_version >= CH_MODERN_VERSION;
}

static gboolean
read_outline(Reader *reader, const SchemaScope *scope, GError **error)
{
    ChConnection *connection = reader->connection;

    reader->names = ch_read_promptly(connection, DATABASES_SQL, reader->cancel, error);
    if (reader->names == NULL)
        return FALSE;
    reader->databases =
        databases_new(reader->names, connection->options.database ? connection->database : NULL,
                      connection->database, scope, ch_dialect(connection));
    reader->functions = read_if_allowed(reader, is_modern(reader) ? FUNCTIONS_SQL : NULL, error);
    if (reader->functions != NULL)
        reader->dictionaries = read_if_allowed(reader, DICTIONARIES_SQL, error);
    return reader->dictionaries != NULL;
}

char *
ch_fingerprint(Connection *handle, const SchemaScope *scope, const AskdbCancel *cancel,
               GError **error)
{
    g_auto(Reader) reader = {handle, cancel};
    g_autoptr(AskdbQuery) sums =
        read_outline(&reader, scope, error) ? read_list(&reader, SUMS_SQL, error) : NULL;
    const AskdbQuery *parts[] = {reader.names, reader.functions, reader.dictionaries, sums, NULL};

    return sums ? databases_fingerprint(reader.databases, parts) : NULL;
}

/* The first of @words that is outside brackets and not part of a dotted name, or the end. */
static Token
find_outer_word(const Dialect *dialect, const char *sql, const char *words)
{
    Token token = lex_code(dialect, sql);
    gboolean follows_dot = FALSE;

    for (int depth = 0; token.kind != TOKEN_END; token = lex_code(dialect, token.end)) {
        if (depth == 0 && !follows_dot && token_is_one_of(token, words) && *token.end != '.')
            break;
        depth += token_is_symbol(token, '(') - token_is_symbol(token, ')');
        follows_dot = token_is_symbol(token, '.');
    }
    return token;
}

/* The query in a view's or a function's CREATE statement, or NULL. */
static const char *
find_query(const Dialect *dialect, const char *create)
{
    const Token as = find_outer_word(dialect, create, "AS");

    return as.kind == TOKEN_END ? NULL : lex_code(dialect, as.end).start;
}

/* Without the view's own comment, which the server prints last. */
static char *
read_definition(const Dialect *dialect, const char *create)
{
    const char *query = find_query(dialect, create);
    Token word = {.end = query};

    while (query != NULL &&
           (word = find_outer_word(dialect, word.end, "COMMENT")).kind != TOKEN_END) {
        const Token text = lex_code(dialect, word.end);

        if (text.kind == TOKEN_STRING && lex_code(dialect, text.end).kind == TOKEN_END)
            break;
    }
    return query ? g_strchomp(g_strndup(query, (gsize)(word.start - query))) : NULL;
}

static void
set_parent(Table *table, Token database, Token name)
{
    table->parent_schema = token_text(database);
    table->parent = token_text(name);
    if (*table->parent_schema == '\0' || token_is_word(database, "currentDatabase")) {
        g_free(table->parent_schema);
        table->parent_schema = g_strdup(table->schema);
    }
}

/* Buffer(database, table, ...), or Distributed(cluster, database, table, ...). */
static void
read_engine_parent(Table *table, const Dialect *dialect, const char *engine)
{
    const size_t first = g_str_has_prefix(engine, "Distributed(") ? 1 : 0;
    Token arguments[3];
    size_t count = 0;

    if (first == 0 && !g_str_has_prefix(engine, "Buffer(") && !g_str_has_prefix(engine, "Alias("))
        return;
    for (Token token = lex_code(dialect, engine); token.kind != TOKEN_END && count < first + 2;
         token = lex_code(dialect, token.end)) {
        if (token_is_symbol(token, count == 0 ? '(' : ','))
            arguments[count++] = lex_code(dialect, token.end);
    }
    if (count == first + 2)
        set_parent(table, arguments[first], arguments[first + 1]);
}

/* A materialized view keeps its rows in the table that follows TO, or else in an inner one. */
static void
link_storage(const Reader *reader, Table *view, const char *create, const char *uuid)
{
    const Dialect *dialect = ch_dialect(reader->connection);
    const Token to = find_outer_word(dialect, create, "TO AS");
    const Token database = lex_code(dialect, to.end);
    const Token dot = lex_code(dialect, database.end);
    g_autofree char *by_name = g_strconcat(".inner.", view->name, NULL);
    g_autofree char *by_id = g_strconcat(".inner_id.", uuid, NULL);
    Table *inner = databases_find_table(reader->databases, view->schema, by_id);

    inner = inner ? inner : databases_find_table(reader->databases, view->schema, by_name);
    if (inner != NULL) {
        inner->parent_schema = g_strdup(view->schema);
        inner->parent = g_strdup(view->name);
        view->row_estimate = inner->row_estimate;
    } else if (token_is_word(to, "TO") && token_is_symbol(dot, '.')) {
        set_parent(view, database, lex_code(dialect, dot.end));
    }
}

static TableKind
kind_of(const char *name, const char *engine)
{
    if (g_str_has_prefix(name, ".inner") || g_str_has_prefix(name, ".tmp.inner"))
        return TABLE_PART;
    if (g_str_equal(engine, "MaterializedView"))
        return TABLE_MATERIALIZED_VIEW;
    return g_str_has_suffix(engine, "View") ? TABLE_VIEW : TABLE_STORED;
}

/* Returns the tables that may be sampled: reading another could call a remote service, or take
 * messages off a queue. */
static GHashTable *
take_tables(const Reader *reader, Schema *schema, const AskdbQuery *rows)
{
    const Dialect *dialect = ch_dialect(reader->connection);
    GHashTable *local = g_hash_table_new(NULL, NULL);

    for (size_t row = 0; row < askdb_query_row_count(rows); row++) {
        const char *name = cell_text(rows, row, 1);
        const char *engine = cell_text(rows, row, 2);
        Table *table = databases_add_table(reader->databases, schema, cell_text(rows, row, 0), name,
                                           kind_of(name, engine));

        if (table == NULL)
            continue;
        if (table_is_view(table))
            table->definition = read_definition(dialect, cell_text(rows, row, 4));
        read_engine_parent(table, dialect, cell_text(rows, row, 3));
        table->comment = schema_text(cell_text(rows, row, 5));
        if (*cell_text(rows, row, 6) != '\0')
            table->row_estimate = g_ascii_strtoll(cell_text(rows, row, 6), NULL, 10);
        if (g_str_has_suffix(engine, "MergeTree") ||
            list_has("Memory Log TinyLog StripeLog Distributed", engine))
            g_hash_table_add(local, table);
    }
    return local;
}

static Table *
row_table(const Reader *reader, const AskdbQuery *rows, size_t row)
{
    return databases_find_table(reader->databases, cell_text(rows, row, 0),
                                cell_text(rows, row, 1));
}

/* A primary key here only orders the rows. It is not unique, so it is not reported as one. */
static void
take_columns(const Reader *reader, const AskdbQuery *rows, GHashTable *local)
{
    for (size_t row = 0; row < askdb_query_row_count(rows); row++) {
        Table *table = row_table(reader, rows, row);
        const char *type = cell_text(rows, row, 3);
        const char *kind = cell_text(rows, row, 5);
        Column *column = table ? table_add_column(table, cell_text(rows, row, 2), type) : NULL;

        if (column == NULL)
            continue;
        column->comment = schema_text(cell_text(rows, row, 4));
        column->is_outside_star = *kind != '\0' && !g_str_equal(kind, "DEFAULT");
        /* A default can repeat another column too. */
        column->expression = schema_text(cell_text(rows, row, 6));
        column->is_stored = g_hash_table_contains(local, table) && !column->is_outside_star;
        column->can_sample = column->is_stored && g_str_has_prefix(ch_inner_type(type), "String") &&
                             (column->expression == NULL || *column->expression == '\'');
        if (g_str_has_prefix(ch_inner_type(type), "Enum"))
            column_read_enum(column, ch_dialect(reader->connection));
    }
}

static void
take_estimates(const Reader *reader, const AskdbQuery *rows)
{
    for (size_t row = 0; row < askdb_query_row_count(rows); row++) {
        Table *table = row_table(reader, rows, row);

        if (table != NULL)
            table->row_estimate = g_ascii_strtoll(cell_text(rows, row, 2), NULL, 10);
    }
}

/* CREATE FUNCTION f AS x -> body. An executable function has no such statement. */
static void
take_functions(const Reader *reader, Schema *schema)
{
    for (size_t row = 0; row < askdb_query_row_count(reader->functions); row++) {
        Routine *routine = schema_add_routine(schema, "", cell_text(reader->functions, row, 0));
        const char *create = cell_text(reader->functions, row, 1);
        const Dialect *dialect = ch_dialect(reader->connection);

        if (find_outer_word(dialect, create, "LANGUAGE AS").kind == TOKEN_END ||
            token_is_word(find_outer_word(dialect, create, "LANGUAGE AS"), "LANGUAGE"))
            continue;
        routine->body = schema_text(find_query(dialect, create));
        routine->body_kind = routine->body ? BODY_SQL : BODY_OPAQUE;
    }
}

static void
take_dictionaries(const Reader *reader, Schema *schema)
{
    const AskdbQuery *rows = reader->dictionaries;
    Table *table = NULL;

    for (size_t row = 0; row < askdb_query_row_count(rows); row++) {
        if (table == NULL || !g_str_equal(table->name, cell_text(rows, row, 0)))
            table = schema_add_unlisted_table(schema, reader->connection->database,
                                              cell_text(rows, row, 0));
        table_add_column(table, cell_text(rows, row, 1), cell_text(rows, row, 2));
    }
}

Schema *
ch_read_schema(Connection *handle, const SchemaScope *scope, const AskdbCancel *cancel,
               GError **error)
{
    g_auto(Reader) reader = {handle, cancel};
    const char *tables_sql = is_modern(&reader) ? TABLES_SQL("comment, total_rows, uuid")
                                                : TABLES_SQL("'' AS c, '' AS r, '' AS u");
    g_autoptr(AskdbQuery) tables =
        read_outline(&reader, scope, error) ? read_list(&reader, tables_sql, error) : NULL;
    g_autoptr(AskdbQuery) columns = tables ? read_list(&reader, COLUMNS_SQL, error) : NULL;
    g_autoptr(AskdbQuery) parts =
        columns ? read_if_allowed(&reader, is_modern(&reader) ? NULL : PARTS_SQL, error) : NULL;
    g_autoptr(GHashTable) local = NULL;
    Schema *schema;

    if (parts == NULL)
        return NULL;
    schema =
        databases_new_schema(reader.databases, reader.connection->version,
                             result_is_empty(reader.names) ? NULL : cell_text(reader.names, 0, 1));
    local = take_tables(&reader, schema, tables);
    take_columns(&reader, columns, local);
    take_estimates(&reader, parts);
    for (size_t row = 0; row < askdb_query_row_count(tables); row++) {
        Table *table = row_table(&reader, tables, row);

        if (table != NULL && table->kind == TABLE_MATERIALIZED_VIEW)
            link_storage(&reader, table, cell_text(tables, row, 4), cell_text(tables, row, 7));
    }
    take_functions(&reader, schema);
    take_dictionaries(&reader, schema);
    return schema;
}
