/* status.h: a sign of life on standard error: one line that is redrawn in a terminal, and
 * elsewhere a line for each tenth of a long transfer. */
#pragma once

#include <glib.h>

/* @total is 0 when the work cannot be counted. */
void status_show(const char *text, gint64 done, gint64 total);
/* Call before writing anything else. */
void status_hide(void);
