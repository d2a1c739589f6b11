/* connection.h: what the files of the MySQL and MariaDB engine share.
 *
 * Their names start with my_, since the client library owns mysql_. */
#pragma once

#include "db/cost.h"
#include "db/engine.h"
#include "db/mysql/options.h"

#include <mysql.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(MYSQL_RES, mysql_free_result)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MYSQL_STMT, mysql_stmt_close)

typedef struct {
    MYSQL *mysql; /* NULL once it is closed */
    MyOptions *options;
    gboolean is_mariadb;
    unsigned long version; /* such as 101106 */
    char *server;          /* tells it from another behind the same address */
    char *database;        /* the current one, or NULL */
    char *sql_mode;        /* of each session */
    char *time_zone;
    double own_seconds; /* the time limit that the administrator set; 0 for none */
    gint64 idle_since;

    /* Of the work in hand. */
    const QueryLimits *limits;
    const AskdbCancel *cancel;
    gint64 deadline;
    gboolean was_abandoned; /* askdb hung up, so the server may still be at work */
} MyConnection;

/* dialect.c */
const Dialect *my_dialect(const Connection *handle);

/* open.c */
Connection *my_open(const char *url, const AskdbCancel *cancel, GError **error);
/* Ends, through a second connection, the server's side of one that was abandoned. */
void my_kill(const MyConnection *connection);
void my_close(Connection *handle);

/* session.c: the library waits through my_wait(), which gives up for the thread's connection at
 * its deadline or when it is cancelled. So each use of a connection starts with my_watch(). */
int my_wait(my_socket socket, my_bool is_read, int timeout);
void my_watch(MyConnection *connection, double seconds, const AskdbCancel *cancel);
void my_hang_up(MyConnection *connection);
/* Makes the session read-only and limited. my_end() follows, whatever this returns. */
gboolean my_begin(MyConnection *connection, const QueryLimits *limits, const AskdbCancel *cancel,
                  GError **error);
/* Stops what still runs, and clears what the session has gathered. */
void my_end(MyConnection *connection);
gboolean my_is_usable(Connection *handle);
gboolean my_execute(MyConnection *connection, const char *sql, GError **error);
AskdbQuery *my_fetch(MyConnection *connection, const char *sql, const QueryLimits *limits,
                     GError **error);
/* For askdb's own statements. */
AskdbQuery *my_read(MyConnection *connection, const char *sql, GError **error);
/* Of the last statement: a level, a code and a message each. */
AskdbQuery *my_read_warnings(MyConnection *connection, GError **error);

/* values.c */
void my_add_column(AskdbQuery *result, const MYSQL_FIELD *field);
gboolean my_add_row(AskdbQuery *result, MYSQL_RES *rows, MYSQL_ROW row, const QueryLimits *limits);

/* errors.c: each turns the library's last error into ours, and returns FALSE. */
gboolean my_fail_to_connect(const MyConnection *connection, GError **error);
gboolean my_fail_without_tls(const MyOptions *options, GError **error);
gboolean my_fail(MyConnection *connection, GError **error);
gboolean my_fail_to_prepare(MyConnection *connection, MYSQL_STMT *statement, GError **error);

/* catalog.c */
char *my_fingerprint(Connection *handle, const SchemaScope *scope, const AskdbCancel *cancel,
                     GError **error);
Schema *my_read_schema(Connection *handle, const SchemaScope *scope, const AskdbCancel *cancel,
                       GError **error);

/* plan.c: the cost gate. It may leave the session set for a cheaper plan. */
gboolean my_check_plan(MyConnection *connection, const char *sql, const QueryLimits *limits,
                       GError **error);

/* access.c */
gboolean my_read_access(Connection *handle, const Schema *schema, Access *access,
                        const AskdbCancel *cancel, GError **error);
