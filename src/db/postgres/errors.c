/* errors.c: say what an error of PostgreSQL or libpq means for the user.
 *
 * Only the primary message is passed on: DETAIL and CONTEXT quote rows. */
#include "base/error.h"
#include "base/text.h"
#include "db/postgres/connection.h"

#define MAX_MESSAGE_CHARACTERS 500
#define SQLSTATE_LENGTH 5
/* libpq reports each attempt on a line of its own, with details on indented or labelled ones. */
#define NEXT_ATTEMPT "\nconnection to server"
#define REACH_HINT "Check the host and the port, and that the server is running."
#define PASSWORD_HINT "Check the user and the password, in the URL, PGPASSWORD or ~/.pgpass."
#define DATABASE_HINT "Name a database that exists after the last / of the URL."
#define CLIENT_CERTIFICATE_HINT                                                                    \
    "sslcert must be in date, and signed by an authority that the server trusts."
#define PORT_HINT "Check the port: what listens there is not PostgreSQL, whose usual one is 5432."

/* A state of two characters is a whole class. */
static const struct {
    const char *state;
    QueryFault fault;
} FAULTS[] = {
    {"42P01", FAULT_UNKNOWN_TABLE},    {"42703", FAULT_UNKNOWN_COLUMN},
    {"42883", FAULT_UNKNOWN_FUNCTION}, {"42702", FAULT_AMBIGUOUS_COLUMN},
    {"42803", FAULT_AGGREGATE},        {"42P20", FAULT_AGGREGATE},
    {"42601", FAULT_SYNTAX},           {"", FAULT_TYPE},
};

/* The first row whose marker is in libpq's message, where a SQLSTATE follows two spaces. */
static const struct {
    const char *marker;
    ErrorCode code;
    const char *hint;
} CONNECT_FAILURES[] = {
    {":  28P01", ERROR_CONFIG, PASSWORD_HINT},
    {"authentication failed", ERROR_CONFIG, PASSWORD_HINT},
    {"no password supplied", ERROR_CONFIG, PASSWORD_HINT},
    {":  3D000", ERROR_CONFIG, DATABASE_HINT},
    {"no such database", ERROR_CONFIG, DATABASE_HINT},
    {":  28", ERROR_CONFIG,
     "Check the user, and that pg_hba.conf lets it in from here. It may ask for sslmode=require, "
     "or for sslcert and sslkey."},
    {":  53", ERROR_CONNECTION, "The server has no room for a connection now. Try again later."},
    {":  57", ERROR_CONNECTION, "The server is starting or stopping. Try again shortly."},
    {":  42501", ERROR_CONFIG, "Ask an administrator for GRANT CONNECT ON DATABASE."},
    {":  42", ERROR_CONFIG, "Check the URL's options, and PGOPTIONS."},
    {":  22", ERROR_CONFIG, "Check the URL's options, and PGOPTIONS."},
    {":  55", ERROR_CONFIG, "Check the URL's database and options."},
    {"could not translate host name", ERROR_CONNECTION, "Check the spelling of the host."},
    {"received invalid response", ERROR_CONFIG, PORT_HINT},
    {"expected authentication request", ERROR_CONFIG, PORT_HINT},
    {"SSL SYSCALL", ERROR_CONNECTION, REACH_HINT},
    {"does not support SSL", ERROR_CONFIG, "Turn on ssl in the server, or use sslmode=prefer."},
    {"private key", ERROR_CONFIG, "Check sslkey, its permissions and sslpassword."},
    {"alert unknown ca", ERROR_CONFIG, CLIENT_CERTIFICATE_HINT},
    {"alert certificate", ERROR_CONFIG, CLIENT_CERTIFICATE_HINT},
    {"certificate", ERROR_CONFIG,
     "sslrootcert must name the authority that signed the server's certificate, and "
     "sslmode=verify-full needs the host to be one that the certificate names."},
    {"SSL error", ERROR_CONFIG, "Check the URL's ssl options against the server's."},
    {"channel binding", ERROR_CONFIG, "It needs TLS and a password: check channel_binding."},
    {"connection to server", ERROR_CONNECTION, REACH_HINT},
    {"", ERROR_CONFIG, "Check the URL's options, the PG* variables and the service file."},
};

static char *
tidy(const char *text, size_t length)
{
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)length);

    return text_clip(g_strstrip(valid), MAX_MESSAGE_CHARACTERS);
}

static const char *
field(const PGresult *reply, int code)
{
    const char *text = PQresultErrorField(reply, code);

    return text ? text : "";
}

/* Under sslmode=prefer, libpq follows any failure over TLS with an attempt without it. That a
 * server refuses this one for being unencrypted would hide the cause, such as a wrong password. */
static char *
without_plain_retry(const char *report)
{
    const char *line = g_strrstr(report, NEXT_ATTEMPT);
    const gboolean is_retry =
        line && (strstr(line, ", no encryption") || strstr(line, ", SSL off"));

    return g_strndup(report, is_retry ? (size_t)(line - report) : strlen(report));
}

static char *
last_attempt(const char *report)
{
    const char *line = g_strrstr(report, NEXT_ATTEMPT);
    const char *start = line ? line + 1 : report;
    const char *end = start + strcspn(start, "\n");
    const char *state = g_strstr_len(start, end - start, ":  ");
    const char *failed = g_strstr_len(start, end - start, " failed: ");

    if (state != NULL && end - state > SQLSTATE_LENGTH + 4 && state[SQLSTATE_LENGTH + 3] == ':')
        start = state + SQLSTATE_LENGTH + 4;
    else if (failed != NULL)
        start = failed + strlen(" failed:");
    return tidy(start, (size_t)(end - start));
}

gboolean
postgres_fail_to_connect(PGconn *pg, gboolean is_late, GError **error)
{
    g_autofree char *report = without_plain_retry(PQerrorMessage(pg));
    g_autofree char *cause = last_attempt(report);
    g_autofree char *place = text_is_empty(PQhost(pg))
                                 ? g_strdup("")
                                 : g_strdup_printf(" at \"%s\", port %s", PQhost(pg),
                                                   text_is_empty(PQport(pg)) ? "5432" : PQport(pg));
    size_t i = 0;

    if (is_late)
        return fail(error, ERROR_CONNECTION,
                    "Check the host, the port and any firewall, or raise connect_timeout.",
                    "could not connect to PostgreSQL%s: no answer in time", place);
    while (strstr(report, CONNECT_FAILURES[i].marker) == NULL)
        i++;
    return fail(error, CONNECT_FAILURES[i].code, CONNECT_FAILURES[i].hint,
                "could not connect to PostgreSQL%s: %s", place, cause);
}

gboolean
postgres_fail_lost(const PostgresConnection *connection, const char *why, GError **error)
{
    g_autofree char *cause = tidy(why, strcspn(why, "\n"));

    return fail(error, ERROR_CONNECTION, "Check the server and the network, and try again.",
                "lost the connection to PostgreSQL at \"%s\": %s", PQhost(connection->pg), cause);
}

/* From `column "a" …`, `column t.a …` or `function f(integer) …`, in the server's English. In
 * another language it is what the message quotes, or nothing. */
static char *
name_at_fault(const char *message)
{
    const char *unquoted = g_str_has_prefix(message, "column ") && message[7] != '"' ? message + 7
                           : g_str_has_prefix(message, "function ")                  ? message + 9
                                                                                     : NULL;
    const char *open = strchr(message, '"');
    const char *end = unquoted ? strstr(unquoted, " does not exist") : NULL;

    if (end != NULL)
        return g_strndup(unquoted, MIN((size_t)(end - unquoted), strcspn(unquoted, "(")));
    return open ? g_strndup(open + 1, strcspn(open + 1, "\"")) : NULL;
}

static QueryFault
find_fault(const char *state, const char *message, const char *name)
{
    size_t i = 0;

    while (!g_str_has_prefix(state, FAULTS[i].state))
        i++;
    /* These share a state with a fault whose advice would mislead. */
    if (strstr(message, "FROM-clause entry") != NULL || g_str_has_prefix(message, "operator ") ||
        strstr(message, "must appear in the GROUP BY") != NULL)
        return FAULT_TYPE;
    if (name == NULL && FAULTS[i].fault <= FAULT_AMBIGUOUS_COLUMN)
        return FAULT_TYPE;
    return FAULTS[i].fault;
}

static gboolean
fail_parse(const PGresult *reply, const char *state, const char *message, GError **error)
{
    g_autofree char *name = name_at_fault(message);
    const QueryFault fault = find_fault(state, message, name);
    const char *hint = field(reply, PG_DIAG_MESSAGE_HINT);

    if (g_str_equal(state, "42601") &&
        g_str_equal(field(reply, PG_DIAG_SOURCE_FUNCTION), "exec_parse_message"))
        return fail(error, ERROR_REFUSED, READ_ONLY_HINT, "cannot run more than one statement");
    if (g_str_equal(state, "42P18") && strchr(message, '$') != NULL)
        return engine_fail_placeholders(error);
    fail(error, ERROR_QUERY, *hint ? hint : "Correct the statement and run it again.", "%s",
         message);
    error_set_fault(error, fault, fault <= FAULT_AMBIGUOUS_COLUMN ? name : NULL);
    return FALSE;
}

gboolean
postgres_fail(const PostgresConnection *connection, const PGresult *reply, gboolean is_from_parse,
              GError **error)
{
    const char *state = field(reply, PG_DIAG_SQLSTATE);
    const char *primary = field(reply, PG_DIAG_MESSAGE_PRIMARY);
    g_autofree char *message = tidy(primary, strlen(primary));

    if (*state == '\0')
        return postgres_fail_lost(connection, PQresultErrorMessage(reply), error);
    if (g_str_equal(field(reply, PG_DIAG_SEVERITY_NONLOCALIZED), "FATAL"))
        return postgres_fail_lost(connection, message, error);
    /* A function can raise any state with any text, so only the parser's text goes with one. */
    if (g_str_equal(state, "25006"))
        return fail(error, ERROR_REFUSED_WRITE, READ_ONLY_HINT,
                    "cannot write or lock rows on a read-only connection");
    if (g_str_equal(state, "57014"))
        return g_get_monotonic_time() + G_TIME_SPAN_SECOND / 10 >= connection->deadline
                   ? engine_fail_late(connection->timeout_seconds, error)
                   : fail(error, ERROR_TIMEOUT, "Filter earlier, so that it does less work.",
                          "the statement was stopped by an administrator, or at the server's own "
                          "time limit (statement_timeout)");
    if (g_str_equal(state, "55P03") || g_str_equal(state, "40P01"))
        return fail(error, ERROR_CONNECTION,
                    "Another session is changing it. Try again when that one has finished.",
                    "a table that the statement reads is locked");
    if (g_str_equal(state, "40001"))
        return fail(error, ERROR_CONNECTION,
                    "Try again, or raise max_standby_streaming_delay on the standby.",
                    "the statement was stopped by a conflict with replication");
    if (is_from_parse)
        return fail_parse(reply, state, message, error);
    return fail(error, ERROR_QUERY,
                g_str_equal(state, "42501")
                    ? "Use what this account may read, or have an administrator grant the right."
                    : "Correct the statement and run it again.",
                "%s", message);
}
