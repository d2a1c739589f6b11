/* check.c: the `check` and `init` commands, about the metrics file. */
#include "cli/cli.h"

ExitStatus
command_check(const Invocation *invocation, Askdb *askdb G_GNUC_UNUSED)
{
    g_autoptr(AskdbError) error =
        usage_error("Leave it out.", "this version has no command \"check\"");

    return report_failure(invocation, error);
}

ExitStatus
command_init(const Invocation *invocation)
{
    g_autoptr(AskdbError) error =
        usage_error("Leave it out.", "this version has no command \"init\"");

    return report_failure(invocation, error);
}
