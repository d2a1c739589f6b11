/* sql.c: run a statement that a person wrote. */
#include "agent/agent.h"
#include "checks/checks.h"

AskdbQuery *
askdb_run_sql(Askdb *askdb, const char *sql, const AskdbCancel *cancel, AskdbError **error)
{
    g_autoptr(GError) cause = NULL;
    AskdbQuery *result = checks_run_statement(askdb->executor, askdb->config, sql, cancel, &cause);

    if (result == NULL)
        error_export(cause, error);
    return result;
}
