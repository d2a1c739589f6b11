/* cancel.h: a request to stop, which every wait in the library looks at. */
#pragma once

#include <askdb.h>
#include <glib.h>
#include <pthread.h>

/* A request is one atomic flag, so that a signal handler may raise it. No wait
 * lasts longer than this without looking. */
#define CANCEL_POLL_MS 50

/* TRUE while work may go on; otherwise sets ERROR_CANCELLED. */
gboolean cancel_check(const AskdbCancel *cancel, GError **error);
gboolean cancel_sleep(const AskdbCancel *cancel, double seconds, GError **error);
/* Both wait for @condition, but no longer than that. FALSE means that @deadline has come. */
gboolean wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, gint64 deadline);
void wait_briefly(pthread_cond_t *condition, pthread_mutex_t *lock, int milliseconds);

/* A moment on the monotonic clock. */
gint64 deadline_after(double seconds);
