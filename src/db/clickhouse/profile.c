/* profile.c: what an account's own settings mean for askdb's statements. */
#include "db/clickhouse/connection.h"
#include "db/databases.h"

/* In any mode but 'throw', a limit ends the work and the part that was done passes for the whole.
 */
#define PROFILE_SQL                                                                                \
    "SELECT name, value FROM system.settings WHERE name = 'max_execution_time' OR "                \
    "(name LIKE '%overflow_mode%' AND value IN ('break', 'any'))"

void
ch_read_profile(ChConnection *connection, const AskdbCancel *cancel)
{
    const gboolean sends_limits = connection->sends_limits;
    g_autoptr(AskdbQuery) settings = NULL;

    /* They would stand in the place of the profile's. */
    connection->sends_limits = FALSE;
    settings = ch_read_promptly(connection, PROFILE_SQL, cancel, NULL);
    connection->sends_limits = sends_limits;
    for (size_t row = 0; settings != NULL && row < askdb_query_row_count(settings); row++) {
        const char *name = cell_text(settings, row, 0);

        if (g_str_equal(name, "max_execution_time"))
            connection->own_seconds = g_ascii_strtod(cell_text(settings, row, 1), NULL);
        else if (name[strspn(name, G_CSET_a_2_z "_")] == '\0')
            g_ptr_array_add(connection->cutting_modes, g_strdup(name));
    }
}

void
ch_warn_of_cuts(const ChConnection *connection, AskdbQuery *result)
{
    if (!connection->sends_limits && connection->cutting_modes->len > 0)
        warnings_add(result->warnings, "checks_skipped",
                     "The result may rest on a part of the data: with the account's %s, the server "
                     "stops at a limit without saying so. Have it set to 'throw'.",
                     (const char *)connection->cutting_modes->pdata[0]);
}
