/* approval.c: let the user allow, stop or edit a statement before it runs. */
#include "agent/run.h"
#include "base/cancel.h"

/* For a handler that keeps giving an edit which cannot run. */
#define MAX_FAILED_EDITS 20

char *
run_get_approval(Run *run, const char *sql, GError **error)
{
    Executor *executor = run->askdb->executor;
    g_autofree char *offered = g_strdup(sql);
    g_autoptr(GError) flaw = NULL;

    if (!config_is(run->askdb->config, SETTING_APPROVE, "true"))
        return g_steal_pointer(&offered);
    /* Nobody is asked about a statement that would be refused anyway. */
    if (!executor_check(executor, sql, run->caller->cancel, error))
        return NULL;
    for (int edits = 0; edits < MAX_FAILED_EDITS; edits++) {
        char *approved = NULL;

        event_send(run->caller, &(AskdbEvent){ASKDB_EVENT_APPROVAL, offered, .approved = &approved,
                                              .error = flaw ? &(AskdbError){flaw} : NULL});
        g_free(offered);
        offered = approved;
        g_clear_error(&flaw);
        if (offered == NULL || g_str_equal(offered, sql) ||
            executor_check(executor, offered, run->caller->cancel, &flaw))
            break;
    }
    if (!cancel_check(run->caller->cancel, error))
        return NULL;
    if (offered != NULL && flaw == NULL)
        return g_steal_pointer(&offered);
    fail(error, ERROR_UNAPPROVED, "Approve or edit it, or turn the setting approve off.",
         "the statement was not approved");
    return NULL;
}
