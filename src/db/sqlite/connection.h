/* connection.h: what the files of the SQLite engine share. */
#pragma once

#include "db/cost.h"
#include "db/engine.h"
#include "db/sqlite/watchdog.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

typedef struct {
    sqlite3 *db;
    char *name; /* for messages */
    gboolean is_demo;
    Watchdog *watchdog;
    const AskdbCancel *cancel; /* of the work in hand */
    gboolean is_reading;       /* the statement in hand has shown itself to be a read */
    char *denied;              /* what the authorizer last refused, such as "call f()" */
    char *suspect; /* a table that it saw, which is named like a pragma that may not run */

    /* What every statement asks first is compiled once. */
    sqlite3_stmt *schema_version;
    sqlite3_stmt *views;
    GHashTable *sizes; /* estimates of rows by table, while the file stays at sizes_version */
    unsigned sizes_version;
} SqliteConnection;

extern const Dialect SQLITE_DIALECT;
extern const char embedded_demo[];
extern const size_t embedded_demo_size;

/* open.c */
Connection *sqlite_open(const char *url, const AskdbCancel *cancel, GError **error);
void sqlite_close(Connection *handle);

/* identity.c */
char *sqlite_identify(const Connection *handle);
gboolean sqlite_is_usable(Connection *handle);
guint64 sqlite_file_number(const SqliteConnection *connection);
char *sqlite_data_version(const Connection *handle);

/* guard.c */
void sqlite_install_guard(SqliteConnection *connection);
/* Compiles @sql if it is exactly one statement, and one that only reads. */
sqlite3_stmt *sqlite_prepare_guarded(SqliteConnection *connection, const char *sql, GError **error);
gboolean sqlite_check(Connection *handle, const char *sql, const AskdbCancel *cancel,
                      GError **error);

/* errors.c: turns the connection's last error into ours. Returns FALSE. */
gboolean sqlite_fail(const SqliteConnection *connection, GError **error);

/* catalog.c */
Schema *sqlite_read_schema(Connection *handle, const SchemaScope *scope, const AskdbCancel *cancel,
                           GError **error);

/* sizes.c: from ANALYZE's figures, or else the span of the keys; -1 when neither tells. */
gint64 sqlite_estimate_rows(SqliteConnection *connection, const char *table);
/* The same, counting up to a bound if need be or if it @counts_rows; -1 for what is no table. It
 * is as of the connection's last read. */
gint64 sqlite_size_for_plan(SqliteConnection *connection, const char *name, gboolean counts_rows);

/* plan.c: the worst case of a statement that compiles, and whether it is sure to come about. */
Estimate sqlite_estimate(SqliteConnection *connection, const char *sql, const QueryLimits *limits,
                         gboolean *is_certain);
