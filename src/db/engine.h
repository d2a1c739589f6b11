/* engine.h: what a database engine provides. Shared code never asks which one it has.
 *
 * A statement arrives here after the guard (src/guard). The engine is the second barrier:
 * its session is read-only and takes one statement, whatever the guard may have missed. */
#pragma once

#include "base/result.h"
#include "db/schema.h"
#include "sql/dialect.h"

/* Each engine defines this for itself. One thread uses a connection at a time. */
typedef void Connection;

/* For an engine's own reads of its catalog. */
extern const QueryLimits CATALOG_LIMITS;

/* What the account could do if askdb did not hold it back. */
typedef struct {
    char *account;
    char *write_right; /* one reason that it can write, such as "is a superuser"; or NULL */
    char *grants;      /* statements, one a line, that make an account which can only read */
} Access;

void access_clear(Access *access);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Access, access_clear)

typedef struct {
    const char *const *schemes; /* of its URLs; NULL ends them */
    /* Where its server listens if the URL does not say: plain, and with TLS. Zeros for an engine
     * whose URL names a file. */
    guint usual_ports[2];
    gboolean has_default_user; /* otherwise its library sends the name of this process's account */
    /* Opens read-only or fails. @url is the setting as the user wrote it. */
    Connection *(*open)(const char *url, const AskdbCancel *cancel, GError **error);
    /* Static. It can depend on the server: MySQL or MariaDB, old or new. */
    const Dialect *(*dialect)(const Connection *connection);
    /* Optional: FALSE once the connection is lost, or its session may not be as it was opened. */
    gboolean (*is_usable)(Connection *connection);
    /* Reaching a size limit cuts the result; reaching the time limit, or @cancel, stops the
     * statement in the engine. A plan over the limit on cost is not run: see db/cost.h. */
    AskdbQuery *(*query)(Connection *connection, const char *sql, const QueryLimits *limits,
                         const AskdbCancel *cancel, GError **error);
    /* Optional: whether query() would refuse @sql, or find bad syntax in it. Nothing runs. */
    gboolean (*check)(Connection *connection, const char *sql, const AskdbCancel *cancel,
                      GError **error);
    /* Cheap, and changes whenever read_schema() would give anything but other row estimates. */
    char *(*fingerprint)(Connection *connection, const SchemaScope *scope,
                         const AskdbCancel *cancel, GError **error);
    Schema *(*read_schema)(Connection *connection, const SchemaScope *scope,
                           const AskdbCancel *cancel, GError **error);
    /* Names the database and the account, and never holds a password. */
    char *(*identify)(const Connection *connection);
    /* Optional: changes whenever the data or the schema may have. NULL if that cannot be told. */
    char *(*data_version)(const Connection *connection);
    /* Optional: NULL for an engine without accounts. The grants cover what @schema lists. */
    gboolean (*read_access)(Connection *connection, const Schema *schema, Access *access,
                            const AskdbCancel *cancel, GError **error);
    void (*close)(Connection *connection);
} Engine;

extern const Engine SQLITE_ENGINE;
extern const Engine POSTGRES_ENGINE;
extern const Engine MYSQL_ENGINE;
extern const Engine CLICKHOUSE_ENGINE;

/* By the scheme of @url. A bare path is SQLite's. */
const Engine *engine_for_url(const char *url, GError **error);

/* FALSE for NULL. */
gboolean engine_reads_file(const Engine *engine);

/* What every engine words alike. Both return FALSE. */
#define READ_ONLY_HINT "askdb only reads: use one SELECT statement."
gboolean engine_fail_late(double timeout_seconds, GError **error);
gboolean engine_fail_placeholders(GError **error);
