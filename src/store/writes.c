#include "store/writes.h"

#include <pthread.h>

typedef struct {
    Write write; /* first, so that a group is an array of these too */
    GError *error;
    pthread_cond_t has_news;
    gboolean is_done;
} Waiter;

struct Writes {
    Commit commit;
    void *data;
    pthread_mutex_t lock;
    GPtrArray *waiting;
    gboolean is_committing;
};

Writes *
writes_new(Commit commit, void *data)
{
    Writes *writes = g_new(Writes, 1);

    *writes = (Writes){commit, data, PTHREAD_MUTEX_INITIALIZER, g_ptr_array_new()};
    return writes;
}

void
writes_free(Writes *writes)
{
    g_ptr_array_unref(writes->waiting);
    pthread_mutex_destroy(&writes->lock);
    g_free(writes);
}

/* When a write is to blame, each is tried alone, which costs less than a savepoint for every write
 * that succeeds. A lost connection is not tried again, since it may have committed. */
static void
commit_group(const Writes *writes, const GPtrArray *group)
{
    Write *const *members = (Write *const *)group->pdata;
    g_autoptr(GError) cause = NULL;

    if (writes->commit(writes->data, members, group->len, &cause))
        return;
    for (guint i = 0; i < group->len; i++) {
        Waiter *waiter = group->pdata[i];

        g_clear_pointer(&waiter->write.result, askdb_query_free);
        if (group->len > 1 && !error_is(cause, ERROR_CONNECTION)) {
            g_clear_error(&cause);
            if (writes->commit(writes->data, &members[i], 1, &cause))
                continue;
            g_clear_pointer(&waiter->write.result, askdb_query_free);
        }
        waiter->error = g_error_copy(cause);
    }
}

/* Called and left with the lock held. */
static void
lead(Writes *writes)
{
    g_autoptr(GPtrArray) group = writes->waiting;

    writes->waiting = g_ptr_array_new();
    writes->is_committing = TRUE;
    pthread_mutex_unlock(&writes->lock);
    commit_group(writes, group);
    pthread_mutex_lock(&writes->lock);
    writes->is_committing = FALSE;
    if (writes->waiting->len > 0)
        pthread_cond_signal(&((Waiter *)writes->waiting->pdata[0])->has_news);
    for (guint i = 0; i < group->len; i++) {
        Waiter *waiter = group->pdata[i];

        waiter->is_done = TRUE;
        pthread_cond_signal(&waiter->has_news);
    }
}

AskdbQuery *
writes_run(Writes *writes, const Statement *statements, size_t count, GError **error)
{
    Waiter waiter = {{statements, count}, NULL, PTHREAD_COND_INITIALIZER};

    pthread_mutex_lock(&writes->lock);
    g_ptr_array_add(writes->waiting, &waiter);
    while (!waiter.is_done && writes->is_committing)
        pthread_cond_wait(&waiter.has_news, &writes->lock);
    if (!waiter.is_done)
        lead(writes);
    pthread_mutex_unlock(&writes->lock);
    pthread_cond_destroy(&waiter.has_news);
    if (waiter.error != NULL)
        fail_with(error, &waiter.error);
    return waiter.write.result;
}
