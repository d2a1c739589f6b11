#include "db/postgres/errand.h"

#include "base/cancel.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

typedef struct {
    void (*work)(void *data);
    void *data;
    GDestroyNotify discard;
    atomic_bool has_one_left; /* whichever side leaves second cleans up */
} Errand;

static void *
run(void *data)
{
    Errand *errand = data;
    sigset_t all;

    /* Signals are for the caller's threads. */
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    errand->work(errand->data);
    if (atomic_exchange(&errand->has_one_left, true)) {
        errand->discard(errand->data);
        g_free(errand);
    }
    return NULL;
}

static gboolean
join_briefly(pthread_t thread)
{
    const gint64 until = g_get_real_time() + CANCEL_POLL_MS * G_TIME_SPAN_MILLISECOND;
    const struct timespec moment = {until / G_USEC_PER_SEC, until % G_USEC_PER_SEC * 1000};

    return pthread_timedjoin_np(thread, NULL, &moment) == 0;
}

gboolean
errand_run(void (*work)(void *data), void *data, GDestroyNotify discard, double seconds,
           const AskdbCancel *cancel)
{
    const gint64 deadline = deadline_after(seconds);
    g_autofree Errand *errand = g_new(Errand, 1);
    pthread_t thread;

    *errand = (Errand){work, data, discard, false};
    if (pthread_create(&thread, NULL, run, errand) != 0) {
        work(data);
        return TRUE;
    }
    while (!join_briefly(thread)) {
        if ((askdb_cancel_is_requested(cancel) || g_get_monotonic_time() >= deadline) &&
            !atomic_exchange(&errand->has_one_left, true)) {
            pthread_detach(thread);
            errand = NULL;
            return FALSE;
        }
    }
    return TRUE;
}
