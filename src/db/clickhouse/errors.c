/* errors.c: say what a ClickHouse error means for the user, and which fault a statement has. */
#include "base/cancel.h"
#include "base/text.h"
#include "db/clickhouse/connection.h"
#include "db/conventions.h"

#define MAX_MESSAGE_CHARACTERS 500
#define PORT_HINT "Check the host and port: HTTP is usually on 8123 or 8443."
#define NATIVE_PORT_REPLY "is for clickhouse-client program"

enum {
    CH_SYNTAX = 62,
    CH_UNKNOWN_DATABASE = 81,
    CH_TIMEOUT = 159,
    CH_TOO_SLOW = 160,
    CH_UNKNOWN_USER = 192,
    CH_WRONG_PASSWORD = 193,
    CH_REQUIRED_PASSWORD = 194,
    CH_TOO_MANY_QUERIES = 202,
    CH_AUTHENTICATION_FAILED = 516,
};

/* The wording differs between versions. A later match replaces an earlier one. */
static const struct {
    int code;
    QueryFault fault;
    const char *before; /* what surrounds the name in the message */
    const char *after;
} FAULTS[] = {
    {60, FAULT_UNKNOWN_TABLE, "Table ", " does"},
    {60, FAULT_UNKNOWN_TABLE, "identifier '", "'"},
    {47, FAULT_UNKNOWN_COLUMN, "identifier: ", ""},
    {47, FAULT_UNKNOWN_COLUMN, "identifier '", "'"},
    {47, FAULT_UNKNOWN_COLUMN, "Identifier '", "'"},
    {47, FAULT_UNKNOWN_COLUMN, "identifier `", "`"},
    {47, FAULT_UNKNOWN_COLUMN, "columns: '", "'"},
    {47, FAULT_UNKNOWN_COLUMN, "no column '", "'"},
    {46, FAULT_UNKNOWN_FUNCTION, "Unknown function ", ""},
    {46, FAULT_UNKNOWN_FUNCTION, "with name '", "'"},
    {46, FAULT_UNKNOWN_FUNCTION, "with name `", "`"},
    {207, FAULT_AMBIGUOUS_COLUMN, "identifier '", "'"},
    {352, FAULT_AMBIGUOUS_COLUMN, "column '", "'"},
    {184, FAULT_AGGREGATE},
    {CH_SYNTAX, FAULT_SYNTAX},
    {42, FAULT_TYPE},  /* the number of arguments */
    {43, FAULT_TYPE},  /* their types */
    {215, FAULT_TYPE}, /* a column that is not grouped */
    {386, FAULT_TYPE}, /* no common type */
};

int
ch_error_code(const ChRequest *request)
{
    const char *text = ch_rows_error(request->rows);

    return text ? (int)g_ascii_strtoll(text + strlen("Code: "), NULL, 10) : 0;
}

/* The server's sentence alone. What follows it repeats the statement, in which the server may
 * have put the value of a subquery. */
static char *
sentence_of(const char *text)
{
    static const char *const TAILS[] = {
        ", e.what() = ", " (version ", "\r\n",     "\nStack trace",     " In scope ", " in scope ",
        ": In scope ",   ": While ",   ": while ", " while processing", " In query ", " in query ",
    };
    const char *mark = strstr(text, "Exception: ");
    g_autofree char *sentence = g_utf8_make_valid(mark ? mark + strlen("Exception: ") : text, -1);

    for (size_t i = 0; i < G_N_ELEMENTS(TAILS); i++) {
        char *tail = strstr(sentence, TAILS[i]);

        if (tail != NULL)
            *tail = '\0';
    }
    return text_clip_line(g_strstrip(sentence), MAX_MESSAGE_CHARACTERS);
}

/* Subqueries run while a statement is analysed, so even a name or a syntax error can come from a
 * stored value. A fault is marked only when it is the statement's own. */
static void
mark_fault(const ChRequest *request, int code, const char *sentence, GError **error)
{
    const char *name = NULL;

    if (error == NULL || request->rows->kinds->len > 0 ||
        (g_str_has_prefix(sentence, "Syntax error (") && !strstr(sentence, "(Multi-statements")))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(FAULTS); i++) {
        if (FAULTS[i].code == code)
            error_set_fault_between(error, FAULTS[i].fault, FAULTS[i].before, FAULTS[i].after);
    }
    error_fault(*error, &name);
    if (name != NULL && !strstr(request->sql, strrchr(name, '.') ? strrchr(name, '.') + 1 : name))
        error_set_fault(error, FAULT_OTHER, NULL);
}

static gboolean
fail_reported(const ChConnection *connection, const ChRequest *request, GError **error)
{
    const ChOptions *options = &connection->options;
    const int code = ch_error_code(request);
    g_autofree char *sentence = sentence_of(ch_rows_error(request->rows));

    switch (code) {
    case CH_UNKNOWN_USER:
    case CH_WRONG_PASSWORD:
    case CH_REQUIRED_PASSWORD:
    case CH_AUTHENTICATION_FAILED:
        return fail(error, ERROR_CONFIG, "Check both, in the URL or in CLICKHOUSE_PASSWORD.",
                    "the server at %s rejected user \"%s\" or the password", options->origin,
                    options->user);
    case CH_TIMEOUT:
    case CH_TOO_SLOW:
        return fail_server_late(sentence, error);
    case CH_TOO_MANY_QUERIES:
        return fail(error, ERROR_CONNECTION, "Try again later.", "the server at %s is busy: %s",
                    options->origin, sentence);
    default:
        break;
    }
    if (connection->version == NULL && code == CH_UNKNOWN_DATABASE)
        return fail(error, ERROR_CONFIG, "Check its name, which follows the last / of the URL.",
                    "database \"%s\" does not exist at %s",
                    options->database ? options->database : "default", options->origin);
    if (connection->version == NULL)
        return fail(error, ERROR_CONFIG, "Check the URL, or ask the server's administrator.",
                    "the server at %s refused the account: %s", options->origin, sentence);
    if (code == CH_READONLY)
        return fail(error,
                    text_contains_any(sentence, (const char *[]){"SET ", "function", NULL})
                        ? ERROR_REFUSED
                        : ERROR_REFUSED_WRITE,
                    "askdb only reads tables and views: use SELECT, without SETTINGS.",
                    "cannot do that on a read-only connection: %s", sentence);
    /* The server calls this a syntax error. */
    if (code == CH_SYNTAX &&
        strstr(ch_rows_error(request->rows), "Max query size exceeded") != NULL) {
        fail(error, ERROR_QUERY,
             "Shorten it, as by a subquery in place of a long list, or have max_query_size raised.",
             "the statement has %zu bytes, more than the server's max_query_size",
             strlen(request->sql));
        error_set_fault(error, FAULT_TYPE, NULL);
        return FALSE;
    }
    fail(error, ERROR_QUERY, "Correct the statement and run it again.", "%s", sentence);
    mark_fault(request, code, sentence, error);
    return FALSE;
}

/* The body of a stranger's reply is never quoted: it could echo the request's headers. */
static gboolean
fail_status(const ChOptions *options, const ChRequest *request, GError **error)
{
    const char *port = strstr(request->rows->rest->str, "must use port ");

    if (strstr(request->rows->rest->str, NATIVE_PORT_REPLY) != NULL)
        return fail(error, ERROR_CONFIG, "Put that port in the URL.",
                    "%s is ClickHouse's native port; askdb needs its HTTP port, %d",
                    options->origin,
                    port ? (int)g_ascii_strtoll(port + strlen("must use port "), NULL, 10) : 8123);
    if (request->status / 100 == 3)
        return fail(error, ERROR_CONFIG,
                    "askdb sends a password only where it was told to: name the final address.",
                    "%s answered with a redirect (HTTP %ld)", options->origin, request->status);
    if (request->status == 401 || request->status == 403)
        return fail(error, ERROR_CONFIG, "Check both, and any proxy in front of the server.",
                    "%s rejected user \"%s\" or the password (HTTP %ld)", options->origin,
                    options->user, request->status);
    if (request->status / 100 == 5 || request->status == 429)
        return fail(error, ERROR_CONNECTION, "Try again; if it goes on, check that server.",
                    "%s could not answer (HTTP %ld)", options->origin, request->status);
    return fail(error, ERROR_CONFIG, PORT_HINT, "%s did not answer as ClickHouse does (HTTP %ld)",
                options->origin, request->status);
}

static gboolean
fail_transfer(const ChOptions *options, const ChRequest *request, GError **error)
{
    const char *reason = *request->reason ? request->reason : curl_easy_strerror(request->outcome);

    if (request->outcome == CURLE_PEER_FAILED_VERIFICATION ||
        request->outcome == CURLE_SSL_CACERT_BADFILE)
        return fail(error, ERROR_CONFIG,
                    "Add ca_cert=FILE to the URL, and check that the host is a name on it.",
                    "cannot trust the certificate of %s: %s", options->origin, reason);
    if (request->outcome == CURLE_SSL_CONNECT_ERROR || request->outcome == CURLE_SSL_CERTPROBLEM ||
        strstr(reason, "alert") != NULL)
        return fail(error, ERROR_CONFIG,
                    "Check that the port is the one for HTTPS, and client_cert if one is needed.",
                    "cannot set up TLS with %s: %s", options->origin, reason);
    if (request->outcome == CURLE_COULDNT_RESOLVE_HOST)
        return fail(error, ERROR_CONNECTION, "Check its spelling, and the network.",
                    "could not find the host of %s", options->origin);
    if (request->status > 0 || request->outcome == CURLE_GOT_NOTHING ||
        request->outcome == CURLE_RECV_ERROR)
        return fail(error, ERROR_CONNECTION,
                    "Try again; if it goes on, check the server's log, and whether the port needs "
                    "secure=true.",
                    "the connection to %s was lost: %s", options->origin,
                    request->outcome == CURLE_OK ? "its reply broke off" : reason);
    return fail(error, ERROR_CONNECTION,
                "Check the host and port, and that ClickHouse serves HTTP there.",
                "could not connect to %s: %s", options->origin, reason);
}

gboolean
ch_fail(const ChConnection *connection, const ChRequest *request, GError **error)
{
    const gboolean is_foreign = request->status != 200 || connection->version == NULL;

    if (!cancel_check(request->cancel, error))
        return FALSE;
    if (ch_error_code(request) != 0)
        return fail_reported(connection, request, error);
    if (request->was_abandoned && !request->rows->is_broken)
        return engine_fail_late(request->limits->timeout_seconds, error);
    if (request->status > 0 && is_foreign)
        return fail_status(&connection->options, request, error);
    /* libcurl's word for a reply that is not HTTP. */
    if (request->outcome == CURLE_UNSUPPORTED_PROTOCOL)
        return fail(error, ERROR_CONFIG, PORT_HINT, "%s did not answer as ClickHouse does",
                    connection->options.origin);
    if (request->outcome == CURLE_GOT_NOTHING && connection->version == NULL)
        return fail(error, ERROR_CONNECTION, PORT_HINT " For HTTPS, add secure=true to the URL.",
                    "%s hung up without an answer", connection->options.origin);
    return fail_transfer(&connection->options, request, error);
}
