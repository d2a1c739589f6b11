/* signals.h: turn signals into cancellation, so that no statement is left running on a server. */
#pragma once

#include "cli/cli.h"

/* Returns what they cancel. */
AskdbCancel *signals_catch(void);
/* For a server: SIGTERM then acts as Ctrl-C does, and sets no deadline of its own. */
void signals_stop_gently(void);
/* SIGTERM or SIGHUP came, which end a chat too. */
gboolean signals_want_exit(void);
/* Dies of that signal, if one came. */
void signals_pass_on(void);
