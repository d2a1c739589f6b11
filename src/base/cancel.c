#include "base/cancel.h"

#include "base/error.h"

#include <stdatomic.h>

struct AskdbCancel {
    atomic_bool is_requested;
};

AskdbCancel *
askdb_cancel_new(void)
{
    return g_new0(AskdbCancel, 1);
}

void
askdb_cancel_request(AskdbCancel *cancel)
{
    if (cancel != NULL)
        atomic_store(&cancel->is_requested, true);
}

bool
askdb_cancel_is_requested(const AskdbCancel *cancel)
{
    return cancel != NULL && atomic_load(&cancel->is_requested);
}

void
askdb_cancel_reset(AskdbCancel *cancel)
{
    if (cancel != NULL)
        atomic_store(&cancel->is_requested, false);
}

void
askdb_cancel_free(AskdbCancel *cancel)
{
    g_free(cancel);
}

gboolean
cancel_check(const AskdbCancel *cancel, GError **error)
{
    return !askdb_cancel_is_requested(cancel) ||
           fail(error, ERROR_CANCELLED, "Nothing was changed; run it again to start over.",
                "interrupted");
}

gboolean
cancel_sleep(const AskdbCancel *cancel, double seconds, GError **error)
{
    const gint64 deadline = deadline_after(seconds);

    while (cancel_check(cancel, error)) {
        gint64 left = deadline - g_get_monotonic_time();

        if (left <= 0)
            return TRUE;
        g_usleep((gulong)MIN(left, CANCEL_POLL_MS * G_TIME_SPAN_MILLISECOND));
    }
    return FALSE;
}

gboolean
wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, gint64 deadline)
{
    const struct timespec end = {deadline / G_USEC_PER_SEC, deadline % G_USEC_PER_SEC * 1000};

    return pthread_cond_clockwait(condition, lock, CLOCK_MONOTONIC, &end) == 0;
}

void
wait_briefly(pthread_cond_t *condition, pthread_mutex_t *lock, int milliseconds)
{
    wait_until(condition, lock, deadline_after(milliseconds / 1000.0));
}

gint64
deadline_after(double seconds)
{
    return g_get_monotonic_time() + (gint64)(seconds * G_USEC_PER_SEC);
}
