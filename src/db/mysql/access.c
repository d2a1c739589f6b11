/* access.c: whether the account can write, and the statements that make one which cannot. */
#include "base/error.h"
#include "db/databases.h"
#include "db/grants.h"
#include "db/mysql/connection.h"

#define FIRST_MYSQL_WITH_PARTIAL_REVOKES 80016
/* Locked, so that nobody can sign in before it has a password. */
#define CREATE_READER                                                                              \
    "CREATE USER " READER " ACCOUNT LOCK;\n"                                                       \
    "-- Then: ALTER USER " READER " IDENTIFIED BY 'its password' ACCOUNT UNLOCK;\n"

/* The rights of a role show only while it is on. One that cannot be turned on belongs to another
 * role, whose rights include it. */
static char *
find_role_right(MyConnection *connection, const AskdbQuery *grants)
{
    const Dialect *dialect = my_dialect(connection);

    for (size_t row = 0; row < askdb_query_row_count(grants); row++) {
        g_autofree char *roles = grant_roles(cell_text(grants, row, 0), dialect);
        g_autofree char *set_role = roles ? g_strconcat("SET ROLE ", roles, NULL) : NULL;
        g_autoptr(AskdbQuery) more = set_role && my_execute(connection, set_role, NULL)
                                         ? my_read(connection, "SHOW GRANTS", NULL)
                                         : NULL;
        g_autofree char *right = more ? grants_find_write_right(more, dialect) : NULL;

        if (right != NULL)
            return g_strconcat("can take a role that ", right, NULL);
    }
    return NULL;
}

static gboolean
read_access(MyConnection *connection, const Schema *schema, Access *access, GError **error)
{
    /* That setting makes _ and % in a database's name plain characters. */
    const gboolean may_lack_wildcards =
        !connection->is_mariadb && connection->version >= FIRST_MYSQL_WITH_PARTIAL_REVOKES;
    g_autoptr(AskdbQuery) facts =
        my_read(connection,
                may_lack_wildcards ? "SELECT CURRENT_USER(), @@partial_revokes"
                                   : "SELECT CURRENT_USER(), 0",
                error);
    g_autoptr(AskdbQuery) grants = facts ? my_read(connection, "SHOW GRANTS", error) : NULL;
    GString *sql;

    if (grants == NULL)
        return FALSE;
    access->account = g_strdup(cell_text(facts, 0, 0));
    access->write_right = grants_find_write_right(grants, my_dialect(connection));
    if (access->write_right == NULL)
        access->write_right = find_role_right(connection, grants);
    sql = g_string_new(CREATE_READER);
    /* Without SHOW VIEW, a view gives neither its definition nor a plan. */
    grants_append(sql, "SELECT, SHOW VIEW", schema, connection->database,
                  *cell_text(facts, 0, 1) == '1' ? "" : "_%\\", my_dialect(connection));
    access->grants = g_string_free(sql, FALSE);
    return TRUE;
}

gboolean
my_read_access(Connection *handle, const Schema *schema, Access *access, const AskdbCancel *cancel,
               GError **error)
{
    const gboolean is_read = my_begin(handle, &CATALOG_LIMITS, cancel, error) &&
                             read_access(handle, schema, access, error);

    /* Clearing a session would leave a role on. */
    my_hang_up(handle);
    return is_read;
}
