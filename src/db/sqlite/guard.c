/* guard.c: decide whether SQLite may run a statement.
 *
 * SQLite's own compiler reports every action of a statement, views included, and
 * anything not known to be a read is denied. The file is also open read-only. */
#include "base/error.h"
#include "db/sqlite/connection.h"
#include "sql/statement.h"

#define PRAGMA_TABLE "pragma_"

/* Their argument names a table or an index; it sets nothing. */
static const char *const CATALOG_PRAGMAS[] = {
    "table_list",  "table_info",       "table_xinfo",       "index_list", "index_info",
    "index_xinfo", "foreign_key_list", "foreign_key_check", NULL};
/* These only read when given no argument. Full-text tables use some of them. */
static const char *const FACT_PRAGMAS[] = {"application_id",
                                           "collation_list",
                                           "compile_options",
                                           "data_version",
                                           "encoding",
                                           "freelist_count",
                                           "function_list",
                                           "module_list",
                                           "page_count",
                                           "page_size",
                                           "schema_version",
                                           "user_version",
                                           NULL};
/* Load code, trade in pointers, write to a log, or rewrite a full-text index. */
static const char *const UNSAFE_FUNCTIONS[] = {"load_extension", "fts3_tokenizer", "sqlite_log",
                                               "optimize", NULL};
/* Raw pages and other statements, which no rule about tables and columns would cover. */
static const char *const UNSAFE_TABLES[] = {"sqlite_dbpage", "sqlite_dbdata", "sqlite_stmt", NULL};

static gboolean
is_listed(const char *const *names, const char *name)
{
    while (*names != NULL && g_ascii_strcasecmp(*names, name) != 0)
        names++;
    return *names != NULL;
}

static int
deny(SqliteConnection *connection, char *description)
{
    g_free(connection->denied);
    connection->denied = description;
    return SQLITE_DENY;
}

/* A pragma that is read as a table is compiled, and denied, only when its first row is read. */
static void
note_suspect(SqliteConnection *connection, const char *table)
{
    if (connection->suspect == NULL &&
        g_ascii_strncasecmp(table, PRAGMA_TABLE, strlen(PRAGMA_TABLE)) == 0 &&
        !is_listed(CATALOG_PRAGMAS, table + strlen(PRAGMA_TABLE)) &&
        !is_listed(FACT_PRAGMAS, table + strlen(PRAGMA_TABLE)))
        connection->suspect = g_strdup(table);
}

static int
authorize(void *data, int action, const char *first, const char *second,
          const char *database G_GNUC_UNUSED, const char *view G_GNUC_UNUSED)
{
    SqliteConnection *connection = data;

    switch (action) {
    case SQLITE_SELECT:
    case SQLITE_RECURSIVE:
        connection->is_reading = TRUE;
        return SQLITE_OK;
    case SQLITE_READ:
        note_suspect(connection, first);
        return is_listed(UNSAFE_TABLES, first)
                   ? deny(connection, g_strdup_printf("read table \"%s\"", first))
                   : SQLITE_OK;
    case SQLITE_FUNCTION:
        return is_listed(UNSAFE_FUNCTIONS, second)
                   ? deny(connection, g_strdup_printf("call %s()", second))
                   : SQLITE_OK;
    case SQLITE_PRAGMA:
        if (!is_listed(CATALOG_PRAGMAS, first) && !(is_listed(FACT_PRAGMAS, first) && !second))
            return deny(connection, g_strdup_printf("run PRAGMA %s", first));
        connection->is_reading = TRUE;
        return SQLITE_OK;
    case SQLITE_INSERT:
    case SQLITE_UPDATE:
    case SQLITE_DELETE:
        /* A virtual table compiles writes of its own when a read first opens it, and never
         * runs them. The user's statement is still held to sqlite3_stmt_readonly(). */
        if (connection->is_reading)
            return SQLITE_OK;
        G_GNUC_FALLTHROUGH;
    default:
        return deny(connection, g_strdup("run a statement that does more than read"));
    }
}

void
sqlite_install_guard(SqliteConnection *connection)
{
    sqlite3_db_config(connection->db, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(connection->db, SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, 0, NULL);
    sqlite3_limit(connection->db, SQLITE_LIMIT_ATTACHED, 0);
    sqlite3_set_authorizer(connection->db, authorize, connection);
}

static gboolean
refuse(const Verb *verb, const char *otherwise, GError **error)
{
    if (verb == NULL)
        return fail(error, ERROR_REFUSED, READ_ONLY_HINT, "cannot run %s", otherwise);
    return fail(error, verb->effect == EFFECT_WRITE ? ERROR_REFUSED_WRITE : ERROR_REFUSED,
                READ_ONLY_HINT, "cannot run %s on a read-only connection", verb->name);
}

/* The rest is never compiled, because compiling can already apply a PRAGMA. */
static gboolean
holds_statement(const char *sql)
{
    Token token = lex_code(&SQLITE_DIALECT, sql);

    while (token_is_symbol(token, ';'))
        token = lex_code(&SQLITE_DIALECT, token.end);
    return token.kind != TOKEN_END;
}

static gboolean
check_compiled(sqlite3_stmt *statement, const char *sql, const char *rest, GError **error)
{
    if (statement == NULL)
        return refuse(NULL, "text that holds no statement", error);
    if (holds_statement(rest))
        return refuse(sql_changes_data(&SQLITE_DIALECT, sql)
                          ? sql_find_unsafe_verb(&SQLITE_DIALECT, sql)
                          : NULL,
                      "more than one statement", error);
    if (!sqlite3_stmt_readonly(statement) || sqlite3_column_count(statement) == 0)
        return refuse(sql_find_unsafe_verb(&SQLITE_DIALECT, sql),
                      "a statement that does more than read", error);
    /* SQLite would run it with NULL in their place, and quietly find nothing. */
    if (sqlite3_bind_parameter_count(statement) > 0)
        return engine_fail_placeholders(error);
    return TRUE;
}

sqlite3_stmt *
sqlite_prepare_guarded(SqliteConnection *connection, const char *sql, GError **error)
{
    g_autoptr(sqlite3_stmt) statement = NULL;
    const char *rest = NULL;
    const Verb *verb;

    connection->is_reading = FALSE;
    g_clear_pointer(&connection->denied, g_free);
    if (sqlite3_prepare_v2(connection->db, sql, -1, &statement, &rest) == SQLITE_OK)
        return check_compiled(statement, sql, rest, error) ? g_steal_pointer(&statement) : NULL;
    /* A write is refused as one, also when it has a mistake that stops the compiler first. */
    verb = sql_find_unsafe_verb(&SQLITE_DIALECT, sql);
    if (verb != NULL && !g_str_equal(verb->name, "PRAGMA"))
        refuse(verb, NULL, error);
    else
        sqlite_fail(connection, error);
    return NULL;
}

/* A table or view of the user's may have such a name too. */
static gboolean
check_suspect(SqliteConnection *connection, GError **error)
{
    g_autofree char *name = g_steal_pointer(&connection->suspect);
    g_autoptr(sqlite3_stmt) lookup = NULL;
    int status;

    if (name == NULL)
        return TRUE;
    sqlite3_prepare_v2(connection->db, "SELECT 1 FROM sqlite_master WHERE name = ?1 COLLATE NOCASE",
                       -1, &lookup, NULL);
    sqlite3_bind_text(lookup, 1, name, -1, SQLITE_TRANSIENT);
    status = sqlite3_step(lookup);
    if (status == SQLITE_DONE)
        deny(connection, g_strdup_printf("run PRAGMA %s", name + strlen(PRAGMA_TABLE)));
    return status == SQLITE_ROW || sqlite_fail(connection, error);
}

gboolean
sqlite_check(Connection *handle, const char *sql, const AskdbCancel *cancel, GError **error)
{
    SqliteConnection *connection = handle;
    g_autoptr(sqlite3_stmt) statement = NULL;
    g_autoptr(GError) cause = NULL;
    const char *name = NULL;

    connection->cancel = cancel;
    g_clear_pointer(&connection->suspect, g_free);
    statement = sqlite_prepare_guarded(connection, sql, &cause);
    if (statement != NULL)
        return check_suspect(connection, error);
    return (error_is(cause, ERROR_QUERY) && error_fault(cause, &name) != FAULT_SYNTAX) ||
           fail_with(error, &cause);
}
