/* workers.h: a thread for each piece of work in hand. Threads are reused, and end when idle.
 *
 * GThreadPool is not used, since ThreadSanitizer cannot see its locks. */
#pragma once

#include <glib.h>

typedef struct Workers Workers;

Workers *workers_new(size_t most);
/* FALSE when there is no thread for it: nothing waits in a queue. */
gboolean workers_run(Workers *workers, void (*work)(void *data), void *data);
/* Takes no more, and waits until every thread has ended. */
void workers_finish(Workers *workers);
void workers_free(Workers *workers);
