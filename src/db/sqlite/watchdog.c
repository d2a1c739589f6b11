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
    gint64 wake;        /* when the thread looks again unasked; G_MAXINT64 for never */
    gboolean was_armed; /* since it last looked */
    gboolean is_closing;
};

/* While statements keep coming, it keeps looking, which spares each the cost of waking it. */
static gint64
look(Watchdog *watchdog)
{
    const gint64 now = g_get_monotonic_time();
    const gint64 next = now + CANCEL_POLL_MS * G_TIME_SPAN_MILLISECOND;

    if (watchdog->deadline == 0)
        return watchdog->was_armed ? next : G_MAXINT64;
    if (now < watchdog->deadline && !askdb_cancel_is_requested(watchdog->cancel))
        return MIN(next, watchdog->deadline);
    /* Repeated until disarmed, since SQLite forgets an interrupt that finds it idle. */
    sqlite3_interrupt(watchdog->db);
    return next;
}

static void *
watch(void *data)
{
    Watchdog *watchdog = data;

    pthread_mutex_lock(&watchdog->lock);
    while (!watchdog->is_closing) {
        watchdog->wake = look(watchdog);
        watchdog->was_armed = FALSE;
        if (watchdog->wake == G_MAXINT64)
            pthread_cond_wait(&watchdog->changed, &watchdog->lock);
        else
            wait_until(&watchdog->changed, &watchdog->lock, watchdog->wake);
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
    int problem;

    watchdog->db = db;
    pthread_mutex_init(&watchdog->lock, NULL);
    pthread_cond_init(&watchdog->changed, NULL);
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
    watchdog->was_armed = TRUE;
    if (deadline < watchdog->wake)
        pthread_cond_signal(&watchdog->changed);
    pthread_mutex_unlock(&watchdog->lock);
}

void
watchdog_disarm(Watchdog *watchdog)
{
    pthread_mutex_lock(&watchdog->lock);
    watchdog->deadline = 0;
    watchdog->cancel = NULL;
    pthread_mutex_unlock(&watchdog->lock);
}
