/* open.c: connect within a time limit. It happens in a thread, as libpq blocks on name look-ups. */
#include "base/cancel.h"
#include "base/error.h"
#include "db/postgres/connection.h"
#include "db/postgres/errand.h"

#include <poll.h>

#define OLDEST_MAJOR_VERSION 12
#define MAX_CONNECT_SECONDS 3600
/* An attempt keeps its thread after its client has left. */
#define MAX_GUEST_CONNECT_SECONDS 30

typedef struct {
    GPtrArray *keywords;
    GPtrArray *values;
    gboolean is_guest;
    PGconn *pg;
    gboolean is_late;
} Attempt;

static void
attempt_free(void *data)
{
    Attempt *attempt = data;

    g_ptr_array_unref(attempt->keywords);
    g_ptr_array_unref(attempt->values);
    PQfinish(attempt->pg);
    g_free(attempt);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Attempt, attempt_free)

static void
ignore_notice(void *data G_GNUC_UNUSED, const PGresult *notice G_GNUC_UNUSED)
{
}

/* libpq leaves connect_timeout to the caller who polls. */
static int
patience_ms(PGconn *pg, int most_seconds)
{
    g_autoptr(PQconninfoOption) options = PQconninfo(pg);
    gint64 seconds = 0;

    for (const PQconninfoOption *option = options; option->keyword != NULL; option++) {
        if (g_str_equal(option->keyword, "connect_timeout") && option->val != NULL)
            seconds = g_ascii_strtoll(option->val, NULL, 10);
    }
    return 1000 * (int)(seconds > 0 ? MIN(seconds, most_seconds) : ANSWER_SECONDS);
}

static void
make_attempt(void *data)
{
    Attempt *attempt = data;
    PGconn *pg =
        PQconnectStartParams((const char *const *)attempt->keywords->pdata,
                             (const char *const *)attempt->values->pdata, attempt->is_guest);
    const int patience =
        patience_ms(pg, attempt->is_guest ? MAX_GUEST_CONNECT_SECONDS : MAX_CONNECT_SECONDS);
    PostgresPollingStatusType step =
        PQstatus(pg) == CONNECTION_BAD ? PGRES_POLLING_FAILED : PGRES_POLLING_WRITING;

    attempt->pg = pg;
    PQsetNoticeReceiver(pg, ignore_notice, NULL);
    /* The only way to a refusal's SQLSTATE, which is the same in every language. */
    PQsetErrorVerbosity(pg, PQERRORS_VERBOSE);
    while (step == PGRES_POLLING_READING || step == PGRES_POLLING_WRITING) {
        const gboolean is_reading = step == PGRES_POLLING_READING;
        struct pollfd socket = {PQsocket(pg), is_reading ? POLLIN : POLLOUT};

        /* With a second to spare, tcp_user_timeout ends a TCP handshake first. */
        attempt->is_late = poll(&socket, 1, patience + (is_reading ? 0 : 1000)) == 0;
        step = attempt->is_late ? PGRES_POLLING_FAILED : PQconnectPoll(pg);
    }
    PQsetErrorVerbosity(pg, PQERRORS_TERSE);
}

static gboolean
start(PostgresConnection *connection, const Url *url, const AskdbCancel *cancel, GError **error)
{
    g_autoptr(Attempt) attempt = g_new0(Attempt, 1);

    attempt->is_guest = url->guest != NULL;
    attempt->keywords = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    attempt->values = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    if (!postgres_read_options(url, attempt->keywords, attempt->values, &connection->search_path,
                               error))
        return FALSE;
    if (!errand_run(make_attempt, attempt, attempt_free, MAX_CONNECT_SECONDS, cancel)) {
        attempt = NULL;
        return cancel_check(cancel, error) &&
               fail(error, ERROR_CONNECTION, "Check the host and the network.",
                    "could not connect to PostgreSQL within %d s", MAX_CONNECT_SECONDS);
    }
    if (PQstatus(attempt->pg) != CONNECTION_OK)
        return postgres_fail_to_connect(attempt->pg, attempt->is_late, error);
    connection->pg = g_steal_pointer(&attempt->pg);
    if (PQserverVersion(connection->pg) < OLDEST_MAJOR_VERSION * 10000)
        return fail(error, ERROR_CONFIG, "Upgrade the server, or ask a newer copy of the data.",
                    "cannot use a PostgreSQL older than version %d", OLDEST_MAJOR_VERSION);
    PQsetnonblocking(connection->pg, TRUE);
    PQenterPipelineMode(connection->pg);
    connection->idle_since = g_get_monotonic_time();
    return TRUE;
}

Connection *
postgres_open(const char *text, const AskdbCancel *cancel, GError **error)
{
    g_autoptr(Url) url = url_parse(text, error);
    PostgresConnection *connection = g_new0(PostgresConnection, 1);

    if (url != NULL && start(connection, url, cancel, error))
        return connection;
    postgres_close(connection);
    return NULL;
}

void
postgres_close(Connection *handle)
{
    PostgresConnection *connection = handle;

    PQfinish(connection->pg);
    g_free(connection->search_path);
    g_free(connection);
}
