/* errand.h: make a call that blocks, such as a name look-up, and be able to walk away from it. */
#pragma once

#include <askdb.h>
#include <glib.h>

/* Runs @work on @data in a thread. TRUE once it has finished. After @seconds or at @cancel,
 * gives FALSE: @data then belongs to the thread, which ends by calling @discard on it. */
gboolean errand_run(void (*work)(void *data), void *data, GDestroyNotify discard, double seconds,
                    const AskdbCancel *cancel);
