/* access.c: whether the account can write, and the statements that make one which cannot. */
#include "base/error.h"
#include "db/clickhouse/connection.h"
#include "db/databases.h"
#include "db/grants.h"

#define MAX_GRANTEES 100
/* HOST NONE, so that nobody can sign in before it has a password. Such an account takes no
 * setting from askdb, so it has the one that ends the statements of an askdb that was killed. */
#define CREATE_READER                                                                              \
    "CREATE USER " READER " NOT IDENTIFIED HOST NONE SETTINGS readonly = 1, "                      \
    "cancel_http_readonly_queries_on_client_close = 1;\n"                                          \
    "-- Then: ALTER USER " READER " IDENTIFIED BY 'its password' HOST ANY;\n"
#define READER_IN_FILE                                                                             \
    "-- In users.xml, add a user whose profile has <readonly>1</readonly>,\n"                      \
    "-- and list its databases under <allow_databases>.\n"

/* Goes through the account's grants, then its roles', then those of the roles that they hold. */
static gboolean
find_write_right(ChConnection *connection, const AskdbCancel *cancel, char **right, GError **error)
{
    const Dialect *dialect = ch_dialect(connection);
    g_autoptr(GPtrArray) requests = g_ptr_array_new_with_free_func(g_free);

    g_ptr_array_add(requests, g_strdup("SHOW GRANTS"));
    for (guint i = 0; *right == NULL && i < MIN(requests->len, MAX_GRANTEES); i++) {
        g_autoptr(GError) cause = NULL;
        g_autoptr(AskdbQuery) grants = ch_read(connection, requests->pdata[i], cancel, &cause);

        if (i > 0 && error_is(cause, ERROR_QUERY)) {
            *right = g_strdup("holds a role whose rights it may not see");
            break;
        }
        if (grants == NULL)
            return fail_with(error, &cause);
        *right = grants_find_write_right(grants, dialect);
        for (size_t row = 0; row < askdb_query_row_count(grants); row++) {
            g_autofree char *roles = grant_roles(cell_text(grants, row, 0), dialect);

            if (roles != NULL)
                g_ptr_array_add(requests, g_strconcat("SHOW GRANTS FOR ", roles, NULL));
        }
    }
    return TRUE;
}

gboolean
ch_read_access(Connection *handle, const Schema *schema, Access *access, const AskdbCancel *cancel,
               GError **error)
{
    ChConnection *connection = handle;
    const gboolean has_grants = connection->major_version >= CH_MODERN_VERSION;
    GString *sql = g_string_new(has_grants ? CREATE_READER : READER_IN_FILE);

    if (has_grants)
        grants_append(sql, "SELECT, dictGet", schema, connection->database, "",
                      ch_dialect(connection));
    access->account = schema_text(connection->options.user);
    access->grants = g_string_free(sql, FALSE);
    if (connection->is_read_only_account)
        return TRUE;
    if (has_grants)
        return find_write_right(connection, cancel, &access->write_right, error);
    access->write_right = g_strdup("has a profile without readonly");
    return TRUE;
}
