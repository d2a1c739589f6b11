/* rows.c: fetch a statement's rows one at a time, as the text that psql shows. */
#include "base/error.h"
#include "db/postgres/connection.h"

#define TYPE_NAMES_SQL                                                                             \
    "SELECT pg_catalog.format_type(type, NULLIF(modifier, -1)) FROM ROWS FROM "                    \
    "(pg_catalog.unnest($1::pg_catalog.oid[]), pg_catalog.unnest($2::integer[])) "                 \
    "AS t(type, modifier)"

/* These numbers are the same in every server. A domain is described as its base type. */
enum {
    OID_BOOLEAN = 16,
    OID_BYTEA = 17,
    OID_BIGINT = 20,
    OID_SMALLINT = 21,
    OID_INTEGER = 23,
    OID_OID = 26,
    OID_REAL = 700,
    OID_DOUBLE = 701,
    OID_NUMERIC = 1700,
};

static AskdbValueType
value_type(Oid type)
{
    switch (type) {
    case OID_BOOLEAN:
        return ASKDB_VALUE_BOOLEAN;
    case OID_BYTEA:
        return ASKDB_VALUE_BLOB;
    case OID_BIGINT:
    case OID_SMALLINT:
    case OID_INTEGER:
    case OID_OID:
        return ASKDB_VALUE_INTEGER;
    case OID_REAL:
    case OID_DOUBLE:
        return ASKDB_VALUE_REAL;
    case OID_NUMERIC:
        return ASKDB_VALUE_DECIMAL;
    default:
        return ASKDB_VALUE_TEXT;
    }
}

static void
ask_type_names(PostgresConnection *connection, const PGresult *described)
{
    g_autoptr(GString) types = g_string_new("{");
    g_autoptr(GString) modifiers = g_string_new("{");

    for (int i = 0; i < PQnfields(described); i++) {
        const char separator = i + 1 < PQnfields(described) ? ',' : '}';

        g_string_append_printf(types, "%u%c", PQftype(described, i), separator);
        g_string_append_printf(modifiers, "%d%c", PQfmod(described, i), separator);
    }
    postgres_send(connection, TYPE_NAMES_SQL, (const char *[]){types->str, modifiers->str, NULL});
}

static gboolean
add_row(AskdbQuery *result, const PGresult *reply, const QueryLimits *limits)
{
    size_t bytes = 0;

    for (int i = 0; i < PQnfields(reply); i++)
        bytes += (size_t)PQgetlength(reply, 0, i);
    if (!result_admit_row(result, bytes, limits))
        return FALSE;
    for (int i = 0; i < PQnfields(reply); i++)
        result_add_text(result,
                        PQgetisnull(reply, 0, i) ? ASKDB_VALUE_NULL : value_type(PQftype(reply, i)),
                        PQgetvalue(reply, 0, i), (size_t)PQgetlength(reply, 0, i));
    return TRUE;
}

AskdbQuery *
postgres_fetch(PostgresConnection *connection, const char *sql, const PGresult *described,
               const QueryLimits *limits, GError **error)
{
    g_autoptr(AskdbQuery) result = result_new(sql);
    g_autoptr(PGresult) type_names = NULL;

    ask_type_names(connection, described);
    postgres_send(connection, sql, NULL);
    postgres_send_end(connection);
    type_names = postgres_receive(connection, error);
    if (type_names == NULL)
        return NULL;
    PQsetSingleRowMode(connection->pg);
    for (int i = 0; i < PQnfields(described); i++)
        result_add_column(result, PQfname(described, i), PQgetvalue(type_names, i, 0));
    for (;;) {
        g_autoptr(PGresult) reply = postgres_receive(connection, error);

        if (reply == NULL)
            return NULL;
        /* The parse holds locks, but a new table can come before one of these on the path. */
        if (PQnfields(reply) != PQnfields(described)) {
            fail(error, ERROR_QUERY, "Run it again.", "the schema changed under the statement");
            return NULL;
        }
        if (PQntuples(reply) == 0 || !add_row(result, reply, limits))
            return g_steal_pointer(&result);
    }
}
