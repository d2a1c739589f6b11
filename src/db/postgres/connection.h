/* connection.h: what the files of the PostgreSQL engine share. */
#pragma once

#include "db/engine.h"
#include "db/url.h"

#include <libpq-fe.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PGresult, PQclear)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PQconninfoOption, PQconninfoFree)

/* For a connection, and for a reply that takes the server no work. */
#define ANSWER_SECONDS 10
#define LOCK_WAIT_SECONDS 5

typedef struct {
    PGconn *pg;
    char *search_path; /* from the URL, or NULL */
    gboolean is_broken;
    gint64 idle_since;

    /* The transaction in hand. */
    const AskdbCancel *cancel;
    double timeout_seconds;
    gint64 deadline;  /* 0 until the server has begun it */
    int open_batches; /* sent, and not yet answered to their end */
    gboolean has_unsent;
    gboolean has_sent_end;
} PostgresConnection;

extern const Dialect POSTGRES_DIALECT;

/* options.c: adds libpq's keywords and values, of which a later one overrides an earlier. For
 * a guest, the first dbname is a connection string, which libpq must expand. */
gboolean postgres_read_options(const Url *url, GPtrArray *keywords, GPtrArray *values,
                               char **search_path, GError **error);

/* open.c */
Connection *postgres_open(const char *text, const AskdbCancel *cancel, GError **error);
void postgres_close(Connection *handle);

/* session.c. Statements queue up, and travel together at the next postgres_receive(). */
void postgres_begin(PostgresConnection *connection, const QueryLimits *limits,
                    const AskdbCancel *cancel);
/* @parameters is NULL, or ends with NULL. */
void postgres_send(PostgresConnection *connection, const char *sql, const char *const *parameters);
/* Two replies: one to the parse, and one that describes the columns. */
void postgres_send_parse(PostgresConnection *connection, const char *sql);
/* Lets the rollback travel with the last statement. */
void postgres_send_end(PostgresConnection *connection);
/* The next reply, which may be the server's error. */
PGresult *postgres_receive_any(PostgresConnection *connection, GError **error);
/* The same, failing on the server's error. */
PGresult *postgres_receive(PostgresConnection *connection, GError **error);
/* Stops what still runs, and rolls back. Follows every postgres_begin(). */
void postgres_end(PostgresConnection *connection);
gboolean postgres_is_usable(Connection *handle);

/* errors.c: all return FALSE. An error @is_from_parse was raised before any row was read. */
gboolean postgres_fail(const PostgresConnection *connection, const PGresult *reply,
                       gboolean is_from_parse, GError **error);
gboolean postgres_fail_lost(const PostgresConnection *connection, const char *why, GError **error);
gboolean postgres_fail_to_connect(PGconn *pg, gboolean is_late, GError **error);

/* rows.c: runs @sql, whose columns are @described, as the transaction's last statement. */
AskdbQuery *postgres_fetch(PostgresConnection *connection, const char *sql,
                           const PGresult *described, const QueryLimits *limits, GError **error);

/* plan.c: receives the reply to EXPLAIN (VERBOSE, FORMAT JSON), and puts it to the cost gate. */
gboolean postgres_check_plan(PostgresConnection *connection, const QueryLimits *limits,
                             GError **error);

/* catalog.c */
/* One of our own queries in a transaction of its own, with only pg_catalog on the search path. */
PGresult *postgres_read_catalog(PostgresConnection *connection, const char *sql,
                                const AskdbCancel *cancel, GError **error);
char *postgres_fingerprint(Connection *handle, const SchemaScope *scope, const AskdbCancel *cancel,
                           GError **error);
Schema *postgres_read_schema(Connection *handle, const SchemaScope *scope,
                             const AskdbCancel *cancel, GError **error);

/* access.c */
gboolean postgres_read_access(Connection *handle, const Schema *schema, Access *access,
                              const AskdbCancel *cancel, GError **error);
