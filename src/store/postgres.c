/* postgres.c: the store in a PostgreSQL database, which replicas on several machines can share.
 *
 * Writers take turns under one advisory lock, as they do in SQLite. So groups of writes cannot
 * deadlock, and turns are committed in the order of their numbers. A whole transaction travels at
 * once, which keeps that lock short. Nothing is set for the session, so a pooler may be used. */
#include "db/postgres/connection.h"
#include "store/backend.h"

#include <poll.h>

#define BEGIN "BEGIN ISOLATION LEVEL READ COMMITTED"
#define TAKE_TURN "SELECT pg_catalog.pg_advisory_xact_lock(418548245602)" /* "askdb" in ASCII */
#define SETTINGS                                                                                   \
    "SELECT set_config('statement_timeout', $1, true), "                                           \
    "set_config('idle_in_transaction_session_timeout', $1, true), "                                \
    "set_config('search_path', coalesce($2, current_setting('search_path')), true)"
#define MAX_PATIENCE_SECONDS 3600
#define INT8_OID 20
#define INT2_OID 21
#define INT4_OID 23

typedef struct {
    PostgresConnection *server;
    guint64 patience_seconds; /* for each reply */
    GPtrArray *destinations;  /* for each statement sent, where its result goes, or NULL */
} StoreDatabase;

static guint64
read_patience(const char *location)
{
    g_autoptr(Url) url = url_parse(location, NULL);
    guint64 seconds = ANSWER_SECONDS;

    for (guint i = 0; i < url->options->len; i++) {
        const UrlOption *option = &g_array_index(url->options, UrlOption, i);

        if (g_ascii_strcasecmp(option->name, "socketTimeout") == 0)
            g_ascii_string_to_unsigned(option->value, 10, 1, MAX_PATIENCE_SECONDS, &seconds, NULL);
    }
    return seconds;
}

static void *
open_database(const char *location, GError **error)
{
    PostgresConnection *server = postgres_open(location, NULL, error);
    StoreDatabase *database;

    if (server == NULL) {
        g_prefix_error(error, "could not use the store: ");
        return NULL;
    }
    database = g_new(StoreDatabase, 1);
    *database = (StoreDatabase){server, read_patience(location), g_ptr_array_new()};
    return database;
}

static void
close_database(void *connection)
{
    StoreDatabase *database = connection;

    postgres_close(database->server);
    g_ptr_array_unref(database->destinations);
    g_free(database);
}

static gboolean
is_usable(void *connection)
{
    return postgres_is_usable(((StoreDatabase *)connection)->server);
}

static gboolean
adopt(void *connection, GError **error)
{
    const StoreDatabase *database = connection;
    const char *encoding = PQparameterStatus(database->server->pg, "server_encoding");

    return encoding == NULL || g_str_equal(encoding, "UTF8") ||
           g_str_equal(encoding, "SQL_ASCII") ||
           fail(error, ERROR_CONFIG, "Create its database with ENCODING 'UTF8'.",
                "cannot keep the store in a database whose encoding is %s", encoding);
}

static void
send_statement(StoreDatabase *database, const Statement *statement, AskdbQuery **destination)
{
    int count = 0;

    for (const char *at = statement->sql; (at = strchr(at, '$')) != NULL; at++)
        count = MAX(count, (int)g_ascii_strtoll(at + 1, NULL, 10));
    database->server->is_broken |= !PQsendQueryParams(database->server->pg, statement->sql, count,
                                                      NULL, statement->parameters, NULL, NULL, 0);
    g_ptr_array_add(database->destinations, destination);
}

/* They hold until the transaction ends. The server gives up a little before we would. */
static void
send_settings(StoreDatabase *database)
{
    g_autofree char *milliseconds =
        g_strdup_printf("%" G_GUINT64_FORMAT, database->patience_seconds * 900);

    send_statement(database, &(Statement){SETTINGS, {milliseconds, database->server->search_path}},
                   NULL);
}

static AskdbQuery *
read_rows(const PGresult *reply)
{
    AskdbQuery *result = result_new("");

    for (int column = 0; column < PQnfields(reply); column++)
        result_add_column(result, PQfname(reply, column), "");
    for (int row = 0; row < PQntuples(reply); row++) {
        for (int column = 0; column < PQnfields(reply); column++) {
            const Oid type = PQftype(reply, column);
            const gboolean is_null = PQgetisnull(reply, row, column);
            const gboolean is_integer = type == INT2_OID || type == INT4_OID || type == INT8_OID;

            result_add_text(result,
                            is_null      ? ASKDB_VALUE_NULL
                            : is_integer ? ASKDB_VALUE_INTEGER
                                         : ASKDB_VALUE_TEXT,
                            is_null ? NULL : PQgetvalue(reply, row, column),
                            (size_t)PQgetlength(reply, row, column));
        }
    }
    return result;
}

static gboolean
fail_lost(StoreDatabase *database, const char *why, GError **error)
{
    database->server->is_broken = TRUE;
    postgres_fail_lost(database->server, why, error);
    g_prefix_error(error, "could not use the store: ");
    return FALSE;
}

/* Only the primary message is passed on: DETAIL quotes rows. */
static void
fail_reply(StoreDatabase *database, const PGresult *reply, GError **error)
{
    const char *state = PQresultErrorField(reply, PG_DIAG_SQLSTATE);
    const char *message = PQresultErrorField(reply, PG_DIAG_MESSAGE_PRIMARY);

    if (state == NULL) {
        fail_lost(database, PQresultErrorMessage(reply), error);
    } else if (g_regex_match_simple("^(08|25|40|53|55|57|58)", state, 0, 0)) {
        /* A new connection may reach the server that has taken over. */
        database->server->is_broken = TRUE;
        fail(error, ERROR_CONNECTION,
             "Its server is busy, full, stopping or read-only. Check it, and try again.",
             "could not use the store: %s", message);
    } else {
        fail(error, ERROR_FAILED,
             "The store's account must be able to create tables in its schema, and to change them.",
             "could not use the store: %s", message);
    }
}

static gboolean
await_reply(StoreDatabase *database, GError **error)
{
    PGconn *pg = database->server->pg;

    while (!database->server->is_broken && PQisBusy(pg)) {
        struct pollfd socket = {PQsocket(pg), PQflush(pg) > 0 ? POLLIN | POLLOUT : POLLIN};

        /* A flush also reads. */
        if (PQisBusy(pg) && poll(&socket, 1, (int)database->patience_seconds * 1000) == 0)
            return fail_lost(database, "no answer in time", error);
        database->server->is_broken = !PQconsumeInput(pg);
    }
    return (!database->server->is_broken && PQstatus(pg) == CONNECTION_OK) ||
           fail_lost(database, PQerrorMessage(pg), error);
}

/* Takes the replies to all that was sent. After an error, the server skips the rest. */
static gboolean
exchange(StoreDatabase *database, GError **error)
{
    PostgresConnection *server = database->server;
    g_autoptr(GError) cause = NULL;
    guint next = 0;

    server->is_broken |= !PQpipelineSync(server->pg);
    while (await_reply(database, cause ? NULL : &cause)) {
        g_autoptr(PGresult) reply = PQgetResult(server->pg);
        AskdbQuery **destination;

        /* libpq marks the end of each statement's replies with a NULL. */
        if (reply == NULL)
            continue;
        if (PQresultStatus(reply) == PGRES_PIPELINE_SYNC)
            break;
        if (cause == NULL && PQresultStatus(reply) == PGRES_FATAL_ERROR)
            fail_reply(database, reply, &cause);
        destination = cause ? NULL : database->destinations->pdata[next++];
        if (destination != NULL)
            *destination = read_rows(reply);
    }
    g_ptr_array_set_size(database->destinations, 0);
    server->idle_since = g_get_monotonic_time();
    /* Now, and not at its next use: its transaction may hold the lock. */
    if (server->is_broken)
        g_clear_pointer(&server->pg, PQfinish);
    return cause == NULL || fail_with(error, &cause);
}

static AskdbQuery *
run(void *connection, const Statement *statement, GError **error)
{
    g_autoptr(AskdbQuery) result = NULL;

    send_settings(connection);
    send_statement(connection, statement, &result);
    return exchange(connection, error) ? g_steal_pointer(&result) : NULL;
}

static gboolean
run_script(void *connection, const char *script, GError **error)
{
    g_auto(GStrv) steps = g_strsplit(script, ";\n", -1);

    for (char **step = steps; *step != NULL; step++) {
        send_statement(connection, &(Statement){*step}, NULL);
        if (g_str_equal(*step, BEGIN))
            send_settings(connection);
    }
    return exchange(connection, error);
}

static gboolean
commit(void *connection, Write *const *writes, size_t count, GError **error)
{
    StoreDatabase *database = connection;

    send_statement(database, &(Statement){BEGIN}, NULL);
    send_settings(database);
    send_statement(database, &(Statement){TAKE_TURN}, NULL);
    for (size_t i = 0; i < count; i++) {
        for (size_t step = 0; step < writes[i]->count; step++)
            send_statement(database, &writes[i]->statements[step],
                           step + 1 == writes[i]->count ? &writes[i]->result : NULL);
    }
    send_statement(database, &(Statement){"COMMIT"}, NULL);
    if (exchange(database, error))
        return TRUE;
    if (!database->server->is_broken)
        run_script(database, "ROLLBACK", NULL);
    return FALSE;
}

const Backend POSTGRES_BACKEND = {
    .serial = "BIGINT GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY",
    .begin_alone = BEGIN ";\n" TAKE_TURN,
    /* Of the whole database, since a question can reach every schema. An extension's are no one's
     * data. */
    .list_tables =
        "SELECT relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace "
        "WHERE relkind IN ('r', 'p', 'v', 'm', 'f') "
        "AND nspname !~ '^pg_' AND nspname <> 'information_schema' AND NOT EXISTS (SELECT FROM "
        "pg_depend WHERE classid = c.tableoid AND objid = c.oid AND deptype = 'e')",
    .open = open_database,
    .adopt = adopt,
    .is_usable = is_usable,
    .run = run,
    .run_script = run_script,
    .commit = commit,
    .close = close_database,
};
