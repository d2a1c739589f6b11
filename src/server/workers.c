#include "server/workers.h"

#include "base/cancel.h"

#define IDLE_SECONDS 5
/* Each keeps about 100 KB in its stack and in the caches of malloc, GLib and the parser. */
#define MAX_IDLE 32
/* As much as a process's first thread has, since the parser recurses. Only used pages cost memory.
 */
#define STACK_BYTES ((size_t)8 << 20)

struct Workers {
    pthread_mutex_t lock;
    pthread_cond_t has_ended;
    GQueue idle; /* of Worker, the latest first, so that the others time out */
    size_t count;
    size_t most;
    /* Each that ends joins the one before, so that no thread-local destructor meets exit(). */
    pthread_t last_ended;
    gboolean has_last_ended;
};

typedef struct {
    Workers *workers;
    GList link;
    pthread_cond_t has_work;
    void (*work)(void *data); /* NULL while idle */
    void *data;
} Worker;

static gboolean
wait_for_work(Worker *worker)
{
    Workers *workers = worker->workers;
    const gint64 deadline = deadline_after(IDLE_SECONDS);

    worker->work = NULL;
    g_queue_push_head_link(&workers->idle, &worker->link);
    while (worker->work == NULL && workers->most > 0 &&
           wait_until(&worker->has_work, &workers->lock, deadline))
        continue;
    if (worker->work == NULL)
        g_queue_unlink(&workers->idle, &worker->link);
    return worker->work != NULL;
}

static void
unlock_and_join_last(Workers *workers, gboolean takes_its_place)
{
    const pthread_t last = workers->last_ended;
    const gboolean has_last = workers->has_last_ended;

    workers->last_ended = pthread_self();
    workers->has_last_ended = takes_its_place;
    pthread_mutex_unlock(&workers->lock);
    if (has_last)
        pthread_join(last, NULL);
}

static void *
live(void *data)
{
    Worker *worker = data;
    Workers *workers = worker->workers;

    pthread_mutex_lock(&workers->lock);
    do {
        pthread_mutex_unlock(&workers->lock);
        worker->work(worker->data);
        pthread_mutex_lock(&workers->lock);
    } while (workers->idle.length < MAX_IDLE && wait_for_work(worker));
    pthread_cond_destroy(&worker->has_work);
    g_free(worker);
    workers->count--;
    pthread_cond_signal(&workers->has_ended);
    unlock_and_join_last(workers, TRUE);
    return NULL;
}

static gboolean
hire(Workers *workers, void (*work)(void *data), void *data)
{
    Worker *worker = g_new(Worker, 1);
    pthread_attr_t attributes;
    pthread_t thread;
    gboolean has_started;

    *worker = (Worker){workers, {worker}, PTHREAD_COND_INITIALIZER, work, data};
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    has_started = pthread_create(&thread, &attributes, live, worker) == 0;
    pthread_attr_destroy(&attributes);
    if (has_started)
        workers->count++;
    else
        g_free(worker);
    return has_started;
}

Workers *
workers_new(size_t most)
{
    Workers *workers = g_new(Workers, 1);

    *workers = (Workers){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .most = most};
    return workers;
}

gboolean
workers_run(Workers *workers, void (*work)(void *data), void *data)
{
    gboolean is_taken = TRUE;

    pthread_mutex_lock(&workers->lock);
    if (workers->most > 0 && workers->idle.length > 0) {
        Worker *worker = g_queue_pop_head_link(&workers->idle)->data;

        worker->work = work;
        worker->data = data;
        pthread_cond_signal(&worker->has_work);
    } else {
        is_taken = workers->count < workers->most && hire(workers, work, data);
    }
    pthread_mutex_unlock(&workers->lock);
    return is_taken;
}

void
workers_finish(Workers *workers)
{
    pthread_mutex_lock(&workers->lock);
    workers->most = 0;
    for (GList *link = workers->idle.head; link != NULL; link = link->next)
        pthread_cond_signal(&((Worker *)link->data)->has_work);
    while (workers->count > 0)
        pthread_cond_wait(&workers->has_ended, &workers->lock);
    unlock_and_join_last(workers, FALSE);
}

void
workers_free(Workers *workers)
{
    pthread_cond_destroy(&workers->has_ended);
    pthread_mutex_destroy(&workers->lock);
    g_free(workers);
}
