/* mysql.c: the MySQL and MariaDB engine's table, and the steps that a statement goes through. */
#include "base/error.h"
#include "db/conventions.h"
#include "db/databases.h"
#include "db/mysql/connection.h"
#include "sql/statement.h"

#include <math.h>
#include <mysqld_error.h>

typedef enum {
    KIND_OTHER,
    KIND_QUERY,       /* has a plan */
    KIND_DESCRIPTION, /* has none, and its columns may be unknown until it runs */
} Kind;

static Kind
kind_of(const Dialect *dialect, const char *sql)
{
    Token token = lex_code(dialect, sql);

    while (token_is_symbol(token, '('))
        token = lex_code(dialect, token.end);
    if (token_is_one_of(token, "SELECT WITH VALUES TABLE"))
        return KIND_QUERY;
    if (token_is_one_of(token, "SHOW EXPLAIN DESCRIBE DESC") ||
        (token_is_word(token, "ANALYZE") &&
         token_is_one_of(lex_code(dialect, token.end), "SELECT WITH")))
        return KIND_DESCRIPTION;
    return KIND_OTHER;
}

/* The server's own parser confirms one statement that yields rows, and runs nothing. */
static gboolean
check_prepared(MyConnection *connection, const char *sql, Kind kind, GError **error)
{
    g_autoptr(MYSQL_STMT) statement = mysql_stmt_init(connection->mysql);

    if (mysql_stmt_prepare(statement, sql, strlen(sql)) != 0 &&
        mysql_stmt_errno(statement) != ER_UNSUPPORTED_PS)
        return my_fail_to_prepare(connection, statement, error);
    if (mysql_stmt_param_count(statement) > 0)
        return engine_fail_placeholders(error);
    if (kind == KIND_DESCRIPTION || (kind == KIND_QUERY && mysql_stmt_field_count(statement) > 0))
        return TRUE;
    return fail(error,
                sql_changes_data(my_dialect(connection), sql) ? ERROR_REFUSED_WRITE : ERROR_REFUSED,
                "askdb only reads: use SELECT, without INTO.",
                "cannot run a statement that does more than return rows");
}

/* The server only warns when it cuts a value or a recursion short. */
static gboolean
check_whole(MyConnection *connection, GError **error)
{
    g_autoptr(AskdbQuery) warnings = NULL;

    if (connection->was_abandoned || mysql_warning_count(connection->mysql) == 0)
        return TRUE;
    warnings = my_read_warnings(connection, error);
    for (size_t row = 0; warnings != NULL && row < askdb_query_row_count(warnings); row++) {
        const double code = askdb_query_value_number(warnings, row, 1);

        if (code == ER_CUT_VALUE_GROUP_CONCAT || code == ER_WARN_ALLOWED_PACKET_OVERFLOWED ||
            strstr(cell_text(warnings, row, 2), "result may be incomplete") != NULL)
            return fail(error, ERROR_QUERY, "Ask for less at a time.",
                        "the server cut the result short: %s", cell_text(warnings, row, 2));
    }
    return warnings != NULL;
}

static AskdbQuery *
run(MyConnection *connection, const char *sql, const QueryLimits *limits, GError **error)
{
    const Kind kind = kind_of(my_dialect(connection), sql);
    g_autoptr(AskdbQuery) result = NULL;

    if (!check_prepared(connection, sql, kind, error) ||
        (kind == KIND_QUERY && !isinf(limits->max_cost) &&
         !my_check_plan(connection, sql, limits, error)))
        return NULL;
    result = my_fetch(connection, sql, limits, error);
    return result && check_whole(connection, error) ? g_steal_pointer(&result) : NULL;
}

static AskdbQuery *
query(Connection *handle, const char *sql, const QueryLimits *limits, const AskdbCancel *cancel,
      GError **error)
{
    AskdbQuery *result =
        my_begin(handle, limits, cancel, error) ? run(handle, sql, limits, error) : NULL;

    my_end(handle);
    return result;
}

static char *
identify(const Connection *handle)
{
    const MyConnection *connection = handle;
    const MYSQL *mysql = connection->mysql;

    return g_strdup_printf("mysql\n%s\n%u\n%s\n%s",
                           mysql->unix_socket ? mysql->unix_socket : mysql->host, mysql->port,
                           connection->database ? connection->database : "", mysql->user);
}

const Engine MYSQL_ENGINE = {
    .schemes = (const char *const[]){"mysql", "mariadb", NULL},
    .usual_ports = {MARIADB_PORT, MARIADB_PORT},
    .open = my_open,
    .dialect = my_dialect,
    .is_usable = my_is_usable,
    .query = query,
    .fingerprint = my_fingerprint,
    .read_schema = my_read_schema,
    .identify = identify,
    .read_access = my_read_access,
    .close = my_close,
};
