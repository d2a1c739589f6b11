/* session.c: one piece of work on a MySQL connection: its settings, its waits and its end. */
#include "base/cancel.h"
#include "base/error.h"
#include "db/conventions.h"
#include "db/mysql/connection.h"

#include <math.h>
#include <poll.h>
#include <sys/socket.h>

/* How long a healthy server may take over what needs no work. */
#define PROMPT_SECONDS 2
/* After the last row that is kept, for a result that may be about to end. */
#define LAST_ROW_SECONDS 0.05
/* A firewall can drop an idle connection without telling either end. */
#define TRUSTED_IDLE_SECONDS 10
/* The usual 1,000 rounds are too few for three years of days. */
#define MAX_RECURSION 1000000
#define MIN_GROUP_CONCAT_BYTES 1048576
#define FIRST_MYSQL_WITH_RECURSION 80003

/* The library's callback has no argument of ours. */
static _Thread_local MyConnection *watched;

static gboolean
may_go_on(const MyConnection *connection)
{
    return !askdb_cancel_is_requested(connection->cancel) &&
           g_get_monotonic_time() < connection->deadline;
}

int
my_wait(my_socket socket, my_bool is_read, int timeout G_GNUC_UNUSED)
{
    struct pollfd wanted = {socket, is_read ? POLLIN : POLLOUT, 0};

    while (watched != NULL && may_go_on(watched)) {
        if (poll(&wanted, 1, CANCEL_POLL_MS) > 0)
            return 1;
    }
    if (watched != NULL)
        watched->was_abandoned = TRUE;
    errno = ETIMEDOUT;
    return 0;
}

void
my_watch(MyConnection *connection, double seconds, const AskdbCancel *cancel)
{
    watched = connection;
    connection->limits = NULL;
    connection->cancel = cancel;
    connection->deadline = deadline_after(seconds);
}

void
my_hang_up(MyConnection *connection)
{
    watched = NULL;
    g_clear_pointer(&connection->mysql, mysql_close);
}

static char *
settings_sql(const MyConnection *connection, const QueryLimits *limits)
{
    const double seconds = server_seconds(limits, connection->own_seconds);
    const long milliseconds = lround(seconds * 1000);
    GString *sql = g_string_new("SET NAMES utf8mb4, autocommit = 1, lc_messages = 'en_US'");

    sql_append_string(g_string_append(sql, ", sql_mode = "), my_dialect(connection),
                      connection->sql_mode);
    sql_append_string(g_string_append(sql, ", time_zone = "), my_dialect(connection),
                      connection->time_zone);
    /* This caps the outermost SELECT when it has no LIMIT; one more row shows that it was cut. */
    g_string_append_printf(sql, ", sql_select_limit = %zu", limits->max_rows + 1);
    g_string_append_printf(sql,
                           ", group_concat_max_len = "
                           "CAST(GREATEST(@@group_concat_max_len, %d) AS UNSIGNED)",
                           MIN_GROUP_CONCAT_BYTES);
    g_string_append_printf(sql, ", lock_wait_timeout = %.0f, innodb_lock_wait_timeout = %.0f",
                           ceil(seconds), ceil(seconds));
    if (connection->is_mariadb)
        g_string_append_printf(sql, ", max_statement_time = %lde-3, max_recursive_iterations = %d",
                               milliseconds, MAX_RECURSION);
    else
        g_string_append_printf(sql, ", max_execution_time = %ld", milliseconds);
    if (!connection->is_mariadb && connection->version >= FIRST_MYSQL_WITH_RECURSION)
        g_string_append_printf(sql, ", cte_max_recursion_depth = %d", MAX_RECURSION);
    return g_string_free(sql, FALSE);
}

gboolean
my_begin(MyConnection *connection, const QueryLimits *limits, const AskdbCancel *cancel,
         GError **error)
{
    g_autofree char *settings = settings_sql(connection, limits);

    my_watch(connection, connection->options->connect_seconds, cancel);
    if (connection->mysql == NULL)
        return my_fail(connection, error);
    /* START TRANSACTION READ ONLY would let DROP and ALTER through, as they commit first. */
    if (!my_execute(connection, "SET SESSION TRANSACTION READ ONLY", error) ||
        !my_execute(connection, settings, error))
        return FALSE;
    my_watch(connection, limits->timeout_seconds, cancel);
    connection->limits = limits;
    return TRUE;
}

void
my_end(MyConnection *connection)
{
    if (connection->mysql == NULL)
        return;
    if (connection->was_abandoned && connection->limits != NULL)
        my_kill(connection);
    my_watch(connection, connection->options->connect_seconds, NULL);
    if (connection->was_abandoned || mysql_reset_connection(connection->mysql) != 0)
        my_hang_up(connection);
    connection->idle_since = g_get_monotonic_time();
}

gboolean
my_is_usable(Connection *handle)
{
    MyConnection *connection = handle;

    /* A server speaks unasked only to say goodbye. */
    if (connection->mysql == NULL ||
        poll(&(struct pollfd){mysql_get_socket(connection->mysql), POLLIN, 0}, 1, 0) != 0)
        return FALSE;
    my_watch(connection, PROMPT_SECONDS, NULL);
    return connection->idle_since > deadline_after(-TRUSTED_IDLE_SECONDS) ||
           mysql_ping(connection->mysql) == 0;
}

gboolean
my_execute(MyConnection *connection, const char *sql, GError **error)
{
    if (mysql_query(connection->mysql, sql) != 0)
        return my_fail(connection, error);
    mysql_free_result(mysql_use_result(connection->mysql));
    return TRUE;
}

/* Freeing a result reads it to its end, unless the socket can no longer be read. */
static void
abandon(MyConnection *connection)
{
    connection->was_abandoned = TRUE;
    shutdown(mysql_get_socket(connection->mysql), SHUT_RDWR);
}

static void
leave_rest(MyConnection *connection, MYSQL_RES *rows)
{
    const gint64 deadline = connection->deadline;

    connection->deadline = deadline_after(LAST_ROW_SECONDS);
    if (mysql_fetch_row(rows) != NULL)
        abandon(connection);
    connection->deadline = deadline;
}

AskdbQuery *
my_fetch(MyConnection *connection, const char *sql, const QueryLimits *limits, GError **error)
{
    g_autoptr(AskdbQuery) result = result_new(sql);
    g_autoptr(MYSQL_RES) rows =
        mysql_query(connection->mysql, sql) == 0 ? mysql_use_result(connection->mysql) : NULL;
    MYSQL_ROW row;

    if (rows == NULL) {
        my_fail(connection, error);
        return NULL;
    }
    for (unsigned i = 0; i < mysql_num_fields(rows); i++)
        my_add_column(result, mysql_fetch_field_direct(rows, i));
    while ((row = mysql_fetch_row(rows)) != NULL) {
        if (!my_add_row(result, rows, row, limits)) {
            leave_rest(connection, rows);
            return g_steal_pointer(&result);
        }
        if (!may_go_on(connection)) {
            abandon(connection);
            break;
        }
    }
    if (mysql_errno(connection->mysql) == 0 && !connection->was_abandoned)
        return g_steal_pointer(&result);
    my_fail(connection, error);
    return NULL;
}

AskdbQuery *
my_read(MyConnection *connection, const char *sql, GError **error)
{
    return my_fetch(connection, sql, &CATALOG_LIMITS, error);
}

AskdbQuery *
my_read_warnings(MyConnection *connection, GError **error)
{
    /* Without a LIMIT the row cap would apply, and a SET to lift that would clear the warnings. */
    return my_read(connection, "SHOW WARNINGS LIMIT 65535", error);
}
