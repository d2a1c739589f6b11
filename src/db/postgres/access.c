/* access.c: whether the account can write, and the statements that make one which cannot. */
#include "db/postgres/connection.h"

#define READER "askdb_reader"

extern const char embedded_postgres_access[];

enum {
    ACCOUNT,
    DATABASE,
    WRITE_RIGHT,
    IS_PUBLIC_OPEN
};

/* U&"…" keeps a name that holds a line break or an escape code on one printable line. */
static void
append_name(GString *sql, const char *name)
{
    g_autoptr(GString) escaped = g_string_new(NULL);
    gboolean has_control = FALSE;

    for (const char *at = name; *at != '\0'; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);

        has_control |= g_unichar_iscntrl(character);
        if (g_unichar_iscntrl(character) || character == '\\' || character == '"')
            g_string_append_printf(escaped, "\\%04X", character);
        else
            g_string_append_unichar(escaped, character);
    }
    if (has_control)
        g_string_append_printf(sql, "U&\"%s\"", escaped->str);
    else
        sql_append_name(sql, &POSTGRES_DIALECT, name);
}

static void
append_line(GString *grants, const char *before, const char *name, const char *after)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);

    append_name(g_string_append(grants, before), valid);
    g_string_append_printf(grants, "%s;\n", after);
}

static char *
write_grants(const Schema *schema, const PGresult *reply)
{
    /* Without a password of its own, nobody can sign in with one that was printed here. */
    GString *grants =
        g_string_new("CREATE ROLE " READER " LOGIN; -- then, in psql: \\password " READER "\n"
                     "ALTER ROLE " READER " SET default_transaction_read_only = on;\n");
    const char *last = "";

    append_line(grants, "GRANT CONNECT ON DATABASE ", PQgetvalue(reply, 0, DATABASE),
                " TO " READER);
    for (guint i = 0; i < schema->tables->len; i++) {
        const char *name = ((const Table *)schema->tables->pdata[i])->schema;

        if (g_str_equal(name, last))
            continue;
        last = name;
        append_line(grants, "GRANT USAGE ON SCHEMA ", name, " TO " READER);
        append_line(grants, "GRANT SELECT ON ALL TABLES IN SCHEMA ", name, " TO " READER);
        append_line(grants, "ALTER DEFAULT PRIVILEGES IN SCHEMA ", name,
                    " GRANT SELECT ON TABLES TO " READER);
    }
    /* Every account has this right until version 15. Others may rely on it, so it is only said. */
    if (*PQgetvalue(reply, 0, IS_PUBLIC_OPEN) == 't')
        g_string_append(grants, "-- Any account can create tables. To end that for all: "
                                "REVOKE CREATE ON SCHEMA public FROM PUBLIC;\n");
    return g_string_free(grants, FALSE);
}

gboolean
postgres_read_access(Connection *handle, const Schema *schema, Access *access,
                     const AskdbCancel *cancel, GError **error)
{
    g_autoptr(PGresult) reply =
        postgres_read_catalog(handle, embedded_postgres_access, cancel, error);

    if (reply == NULL)
        return FALSE;
    *access = (Access){schema_text(PQgetvalue(reply, 0, ACCOUNT)),
                       schema_text(PQgetvalue(reply, 0, WRITE_RIGHT)), write_grants(schema, reply)};
    return TRUE;
}
