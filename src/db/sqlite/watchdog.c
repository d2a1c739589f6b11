#include "db/sqlite/watchdog.h"

#include "base/cancel.h"
#include "base/error.h"

#include <pthread.h>

struct Watchdog {
    sqlite3 *db;
    pthread_t thread;
    pthread_mutex_t lock; /* guards what follows */
    pthread_cond_t changed;
    gint64 deadline; /* 0 while disarmed */
    const AskdbCancel *cancel;
    gboolean is_closing;
};

static void
watch_statement(Watchdog *watchdog)
{
    const gint64 now = g_get_monotonic_time();
    gint64 wake = now + CANCEL_POLL_MS * G_TIME_SPAN_MILLISECOND;

    /* Repeated until disarmed, since SQLite forgets an interrupt that finds it idle. */
    if (now >= watchdog->deadline || askdb_cancel_is_requested(watchdog->cancel))
        sqlite3_interrupt(watchdog->db);
    else
        wake = MIN(wake, watchdog->deadline);
    pthread_cond_timedwait(&watchdog->changed, &watchdog->lock,
                           &(struct timespec){wake / G_USEC_PER_SEC, wake % G_USEC_PER_SEC * 1000});
}

static void *
watch(void *data)
{
    Watchdog *watchdog = data;

    pthread_mutex_lock(&watchdog->lock);
    while (!watchdog->is_closing) {
        if (watchdog->deadline != 0)
            watch_statement(watchdog);
        else
            pthread_cond_wait(&watchdog->changed, &watchdog->lock);
    }
    pthread_mutex_unlock(&watchdog->lock);
    return NULL;
}

static void
destroy(Watchdog *watchdog)
{
    pthread_cond_destroy(&watchdog->changed);
    pthread_mutex_destroy(&watchdog->lock);
    g_free(watchdog);
}

Watchdog *
watchdog_new(sqlite3 *db, GError **error)
{
    Watchdog *watchdog = g_new0(Watchdog, 1);
    pthread_condattr_t attributes;
    int problem;

    watchdog->db = db;
    pthread_mutex_init(&watchdog->lock, NULL);
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&watchdog->changed, &attributes);
    pthread_condattr_destroy(&attributes);
    problem = pthread_create(&watchdog->thread, NULL, watch, watchdog);
    if (problem == 0)
        return watchdog;
    destroy(watchdog);
    fail(error, ERROR_CONNECTION, "Raise the limit on threads or memory, or ask less at once.",
         "could not start the thread that enforces the time limit: %s", g_strerror(problem));
    return NULL;
}

void
watchdog_free(Watchdog *watchdog)
{
    pthread_mutex_lock(&watchdog->lock);
    watchdog->is_closing = TRUE;
    pthread_cond_signal(&watchdog->changed);
    pthread_mutex_unlock(&watchdog->lock);
    pthread_join(watchdog->thread, NULL);
    destroy(watchdog);
}

void
watchdog_arm(Watchdog *watchdog, gint64 deadline, const AskdbCancel *cancel)
{
    pthread_mutex_lock(&watchdog->lock);
    watchdog->deadline = deadline;
    watchdog->cancel = cancel;
    pthread_mutex_unlock(&watchdog->lock);
    pthread_cond_signal(&watchdog->changed);
}

void
watchdog_disarm(Watchdog *watchdog)
{
    pthread_mutex_lock(&watchdog->lock);
    watchdog->deadline = 0;
    watchdog->cancel = NULL;
    pthread_mutex_unlock(&watchdog->lock);
}
