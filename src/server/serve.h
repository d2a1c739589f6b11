/* serve.h: the HTTP server, as the command line sees it. */
#pragma once

#include <askdb.h>

/* Serves until @stop is requested, then lets the questions in hand finish. The link to open goes to
 * standard output, and the log to standard error. */
bool server_run(const AskdbConfig *config, const AskdbCancel *stop, AskdbError **error);
