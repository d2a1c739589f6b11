/* clickhouse.c: the ClickHouse engine's table, and the steps that a statement goes through.
 *
 * Requests name no session, so nothing of one statement reaches the next. */
#include "base/cancel.h"
#include "db/clickhouse/connection.h"
#include "db/conventions.h"
#include "db/databases.h"
#include "sql/lexer.h"

#include <math.h>

#define GREETING_SQL "SELECT version(), currentDatabase()"
#define LEVEL_SQL GREETING_SQL ", value FROM system.settings WHERE name = 'readonly'"
/* A server holds back this much, and until then answers an error with an HTTP status. */
#define SERVER_BUFFER_BYTES 1000000

static gboolean
has_ended_well(const ChRequest *request)
{
    return request->status == 200 && ch_rows_are_sound(request->rows) &&
           (request->outcome == CURLE_OK || request->rows->result->truncation != NULL);
}

/* Text, as in a table of logs, can read just like a late error. Running the statement again
 * without output tells them apart. */
static gboolean
is_suspect_a_value(ChConnection *connection, const ChRequest *first, gint64 deadline)
{
    g_auto(ChRequest) again = {first->sql, "Null", first->limits, deadline, first->cancel};

    if (first->rows->suspect == NULL || first->marks_errors)
        return TRUE;
    if (first->received >= SERVER_BUFFER_BYTES)
        return FALSE;
    ch_send(connection, &again);
    return has_ended_well(&again) && again.received == 0;
}

static void
send_within_constraints(ChConnection *connection, ChRequest *request)
{
    const ChRequest unsent = *request;

    ch_send(connection, request);
    if (connection->sends_limits && request->status != 200 &&
        ch_error_code(request) == CH_SETTING_CONSTRAINT) {
        connection->sends_limits = FALSE;
        ch_request_clear(request);
        *request = unsent;
        ch_send(connection, request);
    }
}

static AskdbQuery *
take_result(ChConnection *connection, ChRequest *request, GError **error)
{
    const gint64 deadline = request->deadline;

    send_within_constraints(connection, request);
    if (has_ended_well(request) && request->rows->kinds->len > 0 &&
        is_suspect_a_value(connection, request, deadline))
        return g_steal_pointer(&request->rows->result);
    if (has_ended_well(request) && request->received == 0 && connection->version != NULL)
        fail(error, ERROR_REFUSED, READ_ONLY_HINT, "cannot run a statement that returns no rows");
    else
        ch_fail(connection, request, error);
    return NULL;
}

AskdbQuery *
ch_fetch(ChConnection *connection, const char *sql, const QueryLimits *limits, gint64 deadline,
         const AskdbCancel *cancel, GError **error)
{
    g_auto(ChRequest) request = {sql, NULL, limits, deadline, cancel};

    return take_result(connection, &request, error);
}

AskdbQuery *
ch_read(ChConnection *connection, const char *sql, const AskdbCancel *cancel, GError **error)
{
    return ch_fetch(connection, sql, &CATALOG_LIMITS,
                    deadline_after(CATALOG_LIMITS.timeout_seconds), cancel, error);
}

static AskdbQuery *
read_promptly(ChConnection *connection, const char *sql, const AskdbCancel *cancel, int *code,
              GError **error)
{
    const ChOptions *options = &connection->options;
    g_auto(ChRequest) request = {sql, NULL, &CATALOG_LIMITS,
                                 deadline_after(options->connect_seconds), cancel};
    g_autoptr(GError) cause = NULL;
    AskdbQuery *result = take_result(connection, &request, &cause);

    *code = result ? 0 : ch_error_code(&request);
    if (error_is(cause, ERROR_TIMEOUT))
        fail(error, ERROR_CONNECTION,
             "Check the host and port. For a server that is slow to wake, raise connect_timeout "
             "in the URL.",
             "the server at %s did not answer within %g s", options->origin,
             options->connect_seconds);
    else if (cause != NULL)
        fail_with(error, &cause);
    return result;
}

AskdbQuery *
ch_read_promptly(ChConnection *connection, const char *sql, const AskdbCancel *cancel,
                 GError **error)
{
    return read_promptly(connection, sql, cancel, &(int){0}, error);
}

/* An account with readonly=1 takes no limits, and one with readonly=2 or on an old server does
 * not even take readonly=1. That is left out only once the server says that it holds anyway. */
static AskdbQuery *
greet(ChConnection *connection, const AskdbCancel *cancel, GError **error)
{
    static const struct {
        gboolean limits;
        gboolean readonly;
    } TRIES[] = {{TRUE, TRUE}, {FALSE, TRUE}, {TRUE, FALSE}, {FALSE, FALSE}};
    g_autoptr(GError) cause = NULL;
    g_autoptr(AskdbQuery) facts = NULL;
    int code = CH_READONLY;

    for (size_t i = 0; i < G_N_ELEMENTS(TRIES) && code == CH_READONLY; i++) {
        g_clear_error(&cause);
        connection->is_read_only_account = i > 0;
        connection->sends_limits = TRIES[i].limits;
        connection->sends_readonly = TRIES[i].readonly;
        facts = read_promptly(connection, TRIES[i].readonly ? GREETING_SQL : LEVEL_SQL, cancel,
                              &code, &cause);
    }
    if (facts == NULL)
        fail_with(error, &cause);
    else if (facts->values->len < (connection->sends_readonly ? 2 : 3) ||
             (!connection->sends_readonly && g_str_equal(cell_text(facts, 0, 2), "0")))
        fail(error, ERROR_CONFIG, "Use an account whose profile has readonly=1.",
             "cannot get a read-only session at %s", connection->options.origin);
    else
        return g_steal_pointer(&facts);
    return NULL;
}

static void
close_connection(Connection *handle)
{
    ChConnection *connection = handle;

    curl_multi_cleanup(connection->multi);
    curl_global_cleanup();
    ch_options_clear(&connection->options);
    g_free(connection->version);
    g_free(connection->database);
    g_ptr_array_unref(connection->cutting_modes);
    g_free(connection);
}

static Connection *
open_connection(const char *url, const AskdbCancel *cancel, GError **error)
{
    ChConnection *connection = g_new0(ChConnection, 1);
    g_autoptr(AskdbQuery) facts = NULL;

    curl_global_init(CURL_GLOBAL_DEFAULT);
    connection->multi = curl_multi_init();
    connection->cutting_modes = g_ptr_array_new_with_free_func(g_free);
    if (ch_options_read(&connection->options, url, error))
        facts = greet(connection, cancel, error);
    if (facts == NULL) {
        close_connection(connection);
        return NULL;
    }
    connection->version = g_strdup(cell_text(facts, 0, 0));
    connection->major_version = (int)g_ascii_strtoll(connection->version, NULL, 10);
    connection->database = g_strdup(cell_text(facts, 0, 1));
    ch_read_profile(connection, cancel);
    return connection;
}

/* FORMAT can also be a column's or a table's name. */
static gboolean
has_format_clause(const Dialect *dialect, const char *sql)
{
    Token before = lex_code(dialect, sql);

    for (Token token = before; token.kind != TOKEN_END;
         before = token, token = lex_code(dialect, token.end)) {
        const Token name = token_is_word(token, "FORMAT") ? lex_code(dialect, token.end) : token;
        const Token after = name.start > token.start ? lex_code(dialect, name.end) : token;

        if (name.start > token.start && token_is_name(name) &&
            (after.kind == TOKEN_END || token_is_symbol(after, ';') ||
             token_is_word(after, "SETTINGS")) &&
            !token_is_one_of(name, "ASC DESC FINAL") &&
            !token_is_one_of(before, "SELECT FROM JOIN") && !token_is_symbol(before, ',') &&
            !token_is_symbol(before, '.'))
            return TRUE;
    }
    return FALSE;
}

static AskdbQuery *
query(Connection *handle, const char *sql, const QueryLimits *limits, const AskdbCancel *cancel,
      GError **error)
{
    const gint64 deadline = deadline_after(limits->timeout_seconds);
    AskdbQuery *result;

    if (has_format_clause(ch_dialect(handle), sql)) {
        fail(error, ERROR_REFUSED, "Leave it out: askdb chooses the format.",
             "cannot run a statement with a FORMAT clause");
        return NULL;
    }
    if (!ch_check_plan(handle, sql, limits, deadline, cancel, error))
        return NULL;
    result = ch_fetch(handle, sql, limits, deadline, cancel, error);
    if (result != NULL)
        ch_warn_of_cuts(handle, result);
    return result;
}

static char *
identify(const Connection *handle)
{
    const ChConnection *connection = handle;

    return g_strjoin("\n", "clickhouse", connection->options.origin, connection->database,
                     connection->options.user, NULL);
}

const Engine CLICKHOUSE_ENGINE = {
    .schemes = (const char *const[]){"clickhouse", "clickhousedb", NULL},
    .usual_ports = {8123, 8443},
    .has_default_user = TRUE,
    .open = open_connection,
    .dialect = ch_dialect,
    .query = query,
    .fingerprint = ch_fingerprint,
    .read_schema = ch_read_schema,
    .identify = identify,
    .read_access = ch_read_access,
    .close = close_connection,
};
