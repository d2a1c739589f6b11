/* session.c: the transaction around each piece of work, and every wait for the server.
 *
 * All settings are local to a READ ONLY transaction that is rolled back. So nothing reaches the
 * next statement, and a pooler may hand each transaction to another server process. The
 * connection is in libpq's pipeline mode, whose protocol takes one statement a message. */
#include "base/cancel.h"
#include "base/error.h"
#include "db/postgres/connection.h"
#include "db/postgres/errand.h"

#include <math.h>
#include <poll.h>

/* A cancel request needs a connection of its own, so what is about to finish is left to. */
#define FINISH_SECONDS 0.02
#define CANCEL_AGAIN_SECONDS 0.25
#define STOP_SECONDS 2
/* A firewall or a failover can drop an idle connection without a word. */
#define TRUSTED_IDLE_SECONDS 1

extern const char embedded_postgres_settings[];

typedef enum {
    WAIT_READY,
    WAIT_LATE,
    WAIT_CANCELLED,
    WAIT_LOST
} Wait;

static void
note_queued(PostgresConnection *connection, int is_queued)
{
    connection->is_broken |= !is_queued;
    connection->has_unsent = TRUE;
}

static void
end_batch(PostgresConnection *connection)
{
    connection->is_broken |= !PQpipelineSync(connection->pg);
    connection->open_batches++;
    connection->has_unsent = FALSE;
}

void
postgres_send(PostgresConnection *connection, const char *sql, const char *const *parameters)
{
    const int count = parameters ? (int)g_strv_length((char **)parameters) : 0;

    note_queued(connection,
                PQsendQueryParams(connection->pg, sql, count, NULL, parameters, NULL, NULL, 0));
}

void
postgres_send_parse(PostgresConnection *connection, const char *sql)
{
    note_queued(connection, PQsendPrepare(connection->pg, "", sql, 0, NULL) &&
                                PQsendDescribePrepared(connection->pg, ""));
}

void
postgres_begin(PostgresConnection *connection, const QueryLimits *limits, const AskdbCancel *cancel)
{
    g_autofree char *milliseconds =
        g_strdup_printf("%.0f", CLAMP(ceil(limits->timeout_seconds * 1000), 1, G_MAXINT));

    connection->cancel = cancel;
    connection->timeout_seconds = limits->timeout_seconds;
    connection->deadline = 0;
    connection->has_sent_end = FALSE;
    /* One snapshot for all of the catalog's queries. A hot standby allows no stricter level. */
    postgres_send(connection, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", NULL);
    postgres_send(connection, embedded_postgres_settings,
                  (const char *[]){milliseconds, G_STRINGIFY(LOCK_WAIT_SECONDS) "s",
                                   connection->search_path ? connection->search_path : "", NULL});
    /* Their replies come at once, which tells a silent server from a slow statement. */
    note_queued(connection, PQsendFlushRequest(connection->pg));
}

void
postgres_send_end(PostgresConnection *connection)
{
    /* After an error, the server skips the rest of a batch. */
    if (connection->has_unsent)
        end_batch(connection);
    postgres_send(connection, "ROLLBACK", NULL);
    /* These locks outlive a rollback. */
    postgres_send(connection, "SELECT pg_catalog.pg_advisory_unlock_all()", NULL);
    end_batch(connection);
    connection->has_sent_end = TRUE;
}

static Wait
wait_for_reply(PostgresConnection *connection, gint64 deadline, const AskdbCancel *cancel)
{
    PGconn *pg = connection->pg;

    for (;;) {
        const gint64 left_ms = (deadline - g_get_monotonic_time() + 999) / G_TIME_SPAN_MILLISECOND;
        struct pollfd socket = {PQsocket(pg), POLLIN};

        if (askdb_cancel_is_requested(cancel))
            return WAIT_CANCELLED;
        if (left_ms <= 0)
            return WAIT_LATE;
        if (connection->is_broken)
            return WAIT_LOST;
        if (!PQisBusy(pg))
            return WAIT_READY;
        socket.events |= PQflush(pg) > 0 ? POLLOUT : 0;
        /* A flush also reads. */
        if (PQisBusy(pg) && poll(&socket, 1, (int)MIN(left_ms, CANCEL_POLL_MS)) > 0)
            connection->is_broken = !PQconsumeInput(pg);
    }
}

/* Leaves @reply NULL at the end of a batch. */
static Wait
take_reply(PostgresConnection *connection, gint64 deadline, const AskdbCancel *cancel,
           PGresult **reply)
{
    const Wait wait = wait_for_reply(connection, deadline, cancel);

    *reply = wait == WAIT_READY ? PQgetResult(connection->pg) : NULL;
    if (*reply == NULL) {
        connection->is_broken |= PQstatus(connection->pg) != CONNECTION_OK;
        return wait;
    }
    if (PQresultStatus(*reply) == PGRES_PIPELINE_SYNC) {
        connection->open_batches--;
        g_clear_pointer(reply, PQclear);
    } else if (PQresultStatus(*reply) != PGRES_SINGLE_TUPLE && !PQisBusy(connection->pg)) {
        /* libpq marks the end of each statement's replies with a NULL. */
        PQclear(PQgetResult(connection->pg));
    }
    return wait;
}

static PGresult *
receive_until(PostgresConnection *connection, gint64 deadline, GError **error)
{
    PGresult *reply = NULL;
    Wait wait = WAIT_READY;

    while (reply == NULL && wait == WAIT_READY)
        wait = take_reply(connection, deadline, connection->cancel, &reply);
    if (wait == WAIT_CANCELLED) {
        cancel_check(connection->cancel, error);
    } else if (wait == WAIT_LOST) {
        postgres_fail_lost(connection, PQerrorMessage(connection->pg), error);
    } else if (wait == WAIT_LATE && connection->deadline == 0) {
        connection->is_broken = TRUE;
        postgres_fail_lost(connection, "no answer in " G_STRINGIFY(ANSWER_SECONDS) " s", error);
    } else if (wait == WAIT_LATE) {
        engine_fail_late(connection->timeout_seconds, error);
    }
    return reply;
}

static PGresult *
unless_error(const PostgresConnection *connection, PGresult *reply, GError **error)
{
    if (reply == NULL || PQresultStatus(reply) != PGRES_FATAL_ERROR)
        return reply;
    postgres_fail(connection, reply, FALSE, error);
    PQclear(reply);
    return NULL;
}

static gboolean
receive_beginning(PostgresConnection *connection, GError **error)
{
    const gint64 deadline = deadline_after(ANSWER_SECONDS);

    /* BEGIN, then the settings. */
    for (int i = 0; i < 2; i++) {
        g_autoptr(PGresult) reply =
            unless_error(connection, receive_until(connection, deadline, error), error);

        if (reply == NULL)
            return FALSE;
    }
    connection->deadline = deadline_after(connection->timeout_seconds);
    return TRUE;
}

PGresult *
postgres_receive_any(PostgresConnection *connection, GError **error)
{
    if (connection->has_unsent)
        end_batch(connection);
    if (connection->deadline == 0 && !receive_beginning(connection, error))
        return NULL;
    return receive_until(connection, connection->deadline, error);
}

PGresult *
postgres_receive(PostgresConnection *connection, GError **error)
{
    return unless_error(connection, postgres_receive_any(connection, error), error);
}

/* Drops replies. TRUE once no more are to come. */
static gboolean
drain(PostgresConnection *connection, double seconds)
{
    const gint64 deadline = deadline_after(seconds);

    while (connection->open_batches > 0 && !connection->is_broken) {
        g_autoptr(PGresult) reply = NULL;

        if (take_reply(connection, deadline, NULL, &reply) == WAIT_LATE)
            return FALSE;
    }
    return TRUE;
}

static void
request_cancel(void *request)
{
    char problem[256];

    PQcancel(request, problem, sizeof problem);
}

/* A request that finds the server between two messages is lost, so it is repeated. */
static gboolean
stop(PostgresConnection *connection)
{
    const gint64 deadline = deadline_after(STOP_SECONDS);

    while (g_get_monotonic_time() < deadline) {
        PGcancel *request = PQgetCancel(connection->pg);

        if (!errand_run(request_cancel, request, (GDestroyNotify)PQfreeCancel, STOP_SECONDS, NULL))
            return FALSE;
        PQfreeCancel(request);
        if (drain(connection, CANCEL_AGAIN_SECONDS))
            return TRUE;
    }
    return FALSE;
}

void
postgres_end(PostgresConnection *connection)
{
    if (!connection->has_sent_end)
        postgres_send_end(connection);
    if (!(drain(connection, FINISH_SECONDS) || stop(connection)) ||
        PQtransactionStatus(connection->pg) != PQTRANS_IDLE)
        connection->is_broken = TRUE;
    /* Now, and not when the pool next looks: the server may go on until it sees us leave. */
    if (connection->is_broken)
        g_clear_pointer(&connection->pg, PQfinish);
    connection->cancel = NULL;
    connection->idle_since = g_get_monotonic_time();
}

gboolean
postgres_is_usable(Connection *handle)
{
    PostgresConnection *connection = handle;
    struct pollfd socket = {PQsocket(connection->pg), POLLIN};

    /* A server speaks to an idle client only to say goodbye. */
    if (connection->is_broken || poll(&socket, 1, 0) != 0)
        return FALSE;
    if (g_get_monotonic_time() - connection->idle_since < TRUSTED_IDLE_SECONDS * G_TIME_SPAN_SECOND)
        return TRUE;
    end_batch(connection);
    return drain(connection, STOP_SECONDS) && !connection->is_broken;
}
