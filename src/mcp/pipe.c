/* Not built yet. */
#include "mcp/pipe.h"

bool
mcp_serve_stdio(const AskdbConfig *config, const AskdbCancel *stop, AskdbError **error)
{
    (void)config;
    (void)stop;
    *error = askdb_error_new("failed", "not built yet", "Wait.");
    return false;
}
