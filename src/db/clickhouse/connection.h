/* connection.h: what the files of the ClickHouse engine share. */
#pragma once

#include "db/clickhouse/rows.h"
#include "db/cost.h"
#include "db/engine.h"

#include <curl/curl.h>

/* The first versions with WITH, windows and several joins; and with grants and SQL functions. */
#define CH_MODERN_VERSION 22

typedef struct {
    char *origin; /* such as https://host:8443 */
    char *route;  /* to an address in place of the host's, as CURLOPT_CONNECT_TO has it; or NULL */
    char *user;
    char *password;
    char *database; /* or NULL */
    char *authority_file;
    char *certificate_file;
    char *key_file;
    gboolean skips_verification;
    gboolean may_use_proxy;
    double connect_seconds;
} ChOptions;

typedef struct {
    ChOptions options;
    CURLM *multi; /* keeps the socket between requests */
    char *version;
    int major_version;
    char *database;           /* the current one */
    double own_seconds;       /* the time limit of the account's profile; 0 for none */
    GPtrArray *cutting_modes; /* its settings that cut a result short without an error */
    /* An account may be forbidden to change settings, even to stricter ones. */
    gboolean sends_limits;
    gboolean sends_readonly;
    gboolean is_read_only_account;
} ChConnection;

/* One request and its reply. */
typedef struct {
    const char *sql;
    const char *format; /* NULL for the one that rows.c reads */
    const QueryLimits *limits;
    gint64 deadline;
    const AskdbCancel *cancel;

    char *id;
    long status;
    CURLcode outcome;
    char reason[CURL_ERROR_SIZE];
    gboolean was_abandoned;
    gboolean marks_errors; /* the server frames a late error, so that no row can pass for one */
    size_t received;
    ChRows *rows;
} ChRequest;

void ch_request_clear(ChRequest *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ChRequest, ch_request_clear)

/* options.c */
gboolean ch_options_read(ChOptions *options, const char *text, GError **error);
void ch_options_clear(ChOptions *options);

/* dialect.c */
const Dialect *ch_dialect(const Connection *handle);

/* http.c: fills in the second half of @request. A statement that is left unfinished is killed. */
void ch_send(ChConnection *connection, ChRequest *request);

/* clickhouse.c */
AskdbQuery *ch_fetch(ChConnection *connection, const char *sql, const QueryLimits *limits,
                     gint64 deadline, const AskdbCancel *cancel, GError **error);
/* For askdb's own statements. */
AskdbQuery *ch_read(ChConnection *connection, const char *sql, const AskdbCancel *cancel,
                    GError **error);
/* The same, for one that a healthy server answers at once. */
AskdbQuery *ch_read_promptly(ChConnection *connection, const char *sql, const AskdbCancel *cancel,
                             GError **error);

/* profile.c */
void ch_read_profile(ChConnection *connection, const AskdbCancel *cancel);
/* For an account whose cutting modes askdb may not change. */
void ch_warn_of_cuts(const ChConnection *connection, AskdbQuery *result);

/* errors.c */
enum {
    CH_READONLY = 164,
    CH_SETTING_CONSTRAINT = 452,
};
/* ClickHouse's number for what went wrong, or 0. */
int ch_error_code(const ChRequest *request);
gboolean ch_fail(const ChConnection *connection, const ChRequest *request, GError **error);

/* catalog.c */
char *ch_fingerprint(Connection *handle, const SchemaScope *scope, const AskdbCancel *cancel,
                     GError **error);
Schema *ch_read_schema(Connection *handle, const SchemaScope *scope, const AskdbCancel *cancel,
                       GError **error);

/* plan.c: the cost gate. A server without EXPLAIN has none. */
gboolean ch_check_plan(ChConnection *connection, const char *sql, const QueryLimits *limits,
                       gint64 deadline, const AskdbCancel *cancel, GError **error);

/* access.c */
gboolean ch_read_access(Connection *handle, const Schema *schema, Access *access,
                        const AskdbCancel *cancel, GError **error);
