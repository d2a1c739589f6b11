/* postgres.c: the PostgreSQL engine's table, and a statement's way: parse, plan, rows. */
#include "base/error.h"
#include "db/postgres/connection.h"
#include "sql/statement.h"

#include <math.h>

typedef enum {
    FORM_QUERY,
    FORM_REPORT,
    FORM_OTHER
} Form;

/* A READ ONLY transaction would still run COMMIT, DO, CALL, LOCK and COPY to a program. */
static Form
form_of(const char *sql)
{
    Token first = lex_code(&POSTGRES_DIALECT, sql);

    if (token_is_one_of(first, "EXPLAIN SHOW"))
        return FORM_REPORT;
    return token_is_symbol(first, '(') || token_is_one_of(first, "SELECT WITH VALUES TABLE")
               ? FORM_QUERY
               : FORM_OTHER;
}

static gboolean
check_description(const PGresult *described, Form form, const char *sql, GError **error)
{
    const Verb *verb;

    if (PQnparams(described) > 0)
        return engine_fail_placeholders(error);
    if (form != FORM_OTHER && PQnfields(described) > 0)
        return TRUE;
    verb = sql_find_unsafe_verb(&POSTGRES_DIALECT, sql);
    if (verb == NULL)
        return fail(error, ERROR_REFUSED, READ_ONLY_HINT,
                    "cannot run a statement that selects no columns");
    return fail(error, verb->effect == EFFECT_WRITE ? ERROR_REFUSED_WRITE : ERROR_REFUSED,
                READ_ONLY_HINT, "cannot run %s on a read-only connection", verb->name);
}

/* The parse is a step of its own, since only its errors are sure to quote no stored value. */
static AskdbQuery *
run(PostgresConnection *connection, const char *sql, const QueryLimits *limits, GError **error)
{
    const Form form = form_of(sql);
    const gboolean needs_plan = form == FORM_QUERY && !isinf(limits->max_cost);
    g_autofree char *explain = g_strconcat("EXPLAIN (VERBOSE, FORMAT JSON) ", sql, NULL);
    g_autoptr(PGresult) parsed = NULL;
    g_autoptr(PGresult) described = NULL;

    postgres_send_parse(connection, sql);
    if (needs_plan)
        postgres_send(connection, explain, NULL);
    parsed = postgres_receive_any(connection, error);
    if (parsed == NULL || (PQresultStatus(parsed) != PGRES_COMMAND_OK &&
                           !postgres_fail(connection, parsed, TRUE, error)))
        return NULL;
    described = postgres_receive(connection, error);
    if (described == NULL || !check_description(described, form, sql, error) ||
        (needs_plan && !postgres_check_plan(connection, limits, error)))
        return NULL;
    return postgres_fetch(connection, sql, described, limits, error);
}

static AskdbQuery *
query(Connection *handle, const char *sql, const QueryLimits *limits, const AskdbCancel *cancel,
      GError **error)
{
    AskdbQuery *result;

    postgres_begin(handle, limits, cancel);
    result = run(handle, sql, limits, error);
    postgres_end(handle);
    return result;
}

static const Dialect *
dialect(const Connection *handle G_GNUC_UNUSED)
{
    return &POSTGRES_DIALECT;
}

static char *
identify(const Connection *handle)
{
    const PGconn *pg = ((const PostgresConnection *)handle)->pg;

    /* The options can choose a role, or a tenant for row security. */
    return g_strjoin("\n", "postgres", PQhost(pg), PQport(pg), PQdb(pg), PQuser(pg), PQoptions(pg),
                     NULL);
}

const Engine POSTGRES_ENGINE = {
    .schemes = (const char *const[]){"postgres", "postgresql", NULL},
    .usual_ports = {5432, 5432},
    .open = postgres_open,
    .dialect = dialect,
    .is_usable = postgres_is_usable,
    .query = query,
    .fingerprint = postgres_fingerprint,
    .read_schema = postgres_read_schema,
    .identify = identify,
    .read_access = postgres_read_access,
    .close = postgres_close,
};
