/* metrics.c: the public side of the metrics file. */
#include "agent/agent.h"

static bool
fail_as_absent(AskdbError **error)
{
    g_autoptr(GError) cause = NULL;

    fail(&cause, ERROR_CONFIG, "Leave it out.", "this version cannot use a metrics file");
    return error_export(cause, error);
}

bool
askdb_check_metrics(Askdb *askdb G_GNUC_UNUSED, AskdbFindingHandler on_finding G_GNUC_UNUSED,
                    void *user_data G_GNUC_UNUSED, const AskdbCancel *cancel G_GNUC_UNUSED,
                    AskdbError **error)
{
    return fail_as_absent(error);
}

char *
askdb_write_starting_metrics(const AskdbConfig *config G_GNUC_UNUSED,
                             const AskdbCancel *cancel G_GNUC_UNUSED, AskdbError **error)
{
    fail_as_absent(error);
    return NULL;
}
