#include "server/connect/handles.h"

#include "base/cancel.h"

#include <pthread.h>

#define MAX_HANDLES 64
#define MAX_BUSY_HANDLES_A_USER 16
#define IDLE_SECONDS 300
#define SWEEP_MS 30000

typedef struct {
    Session session; /* first, so that it leads back here; without its askdb while that opens */
    Handles *handles;
    char *user;
    char *key; /* NULL once it is dropped */
    guint references;
    gint64 last_use;
} Handle;

struct Handles {
    pthread_mutex_t lock;
    pthread_cond_t stop;
    pthread_cond_t has_opened;
    pthread_t sweeper;
    gboolean has_sweeper;
    gboolean is_stopping;
    GPtrArray *open; /* of Handle */
};

/* Never under the lock, since it talks to the database. */
static void
handle_close(Handle *handle)
{
    askdb_close(handle->session.askdb);
    g_free(handle->user);
    g_free(handle->key);
    g_free(handle);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Handle, handle_close)

/* Takes out the one that has lain unused the longest, if that is since before @moment. */
static Handle *
remove_idlest(Handles *handles, gint64 moment)
{
    Handle *idlest = NULL;

    for (guint i = 0; i < handles->open->len; i++) {
        Handle *handle = handles->open->pdata[i];

        if (handle->references == 0 && handle->last_use < (idlest ? idlest->last_use : moment))
            idlest = handle;
    }
    g_ptr_array_remove_fast(handles->open, idlest);
    return idlest;
}

static void *
sweep(void *data)
{
    Handles *handles = data;

    pthread_mutex_lock(&handles->lock);
    while (!handles->is_stopping) {
        Handle *idle = remove_idlest(handles, deadline_after(-IDLE_SECONDS));

        if (idle == NULL) {
            wait_briefly(&handles->stop, &handles->lock, SWEEP_MS);
            continue;
        }
        pthread_mutex_unlock(&handles->lock);
        handle_close(idle);
        pthread_mutex_lock(&handles->lock);
    }
    pthread_mutex_unlock(&handles->lock);
    return NULL;
}

Handles *
handles_new(void)
{
    Handles *handles = g_new0(Handles, 1);

    pthread_mutex_init(&handles->lock, NULL);
    pthread_cond_init(&handles->stop, NULL);
    pthread_cond_init(&handles->has_opened, NULL);
    handles->open = g_ptr_array_new();
    return handles;
}

void
handles_free(Handles *handles)
{
    pthread_mutex_lock(&handles->lock);
    handles->is_stopping = TRUE;
    pthread_cond_signal(&handles->stop);
    pthread_mutex_unlock(&handles->lock);
    if (handles->has_sweeper)
        pthread_join(handles->sweeper, NULL);
    for (guint i = 0; i < handles->open->len; i++)
        handle_close(handles->open->pdata[i]);
    g_ptr_array_unref(handles->open);
    pthread_cond_destroy(&handles->stop);
    pthread_cond_destroy(&handles->has_opened);
    pthread_mutex_destroy(&handles->lock);
    g_free(handles);
}

static Handle *
find(const Handles *handles, const char *user, const char *key)
{
    for (guint i = 0; i < handles->open->len; i++) {
        Handle *handle = handles->open->pdata[i];

        if (g_strcmp0(handle->key, key) == 0 && g_str_equal(handle->user, user))
            return handle;
    }
    return NULL;
}

/* So that one user's slow hosts cannot take every place. */
static gboolean
check_share(const Handles *handles, const char *user, GError **error)
{
    guint busy = 0;

    for (guint i = 0; i < handles->open->len; i++) {
        const Handle *handle = handles->open->pdata[i];

        busy += handle->references > 0 && g_str_equal(handle->user, user);
    }
    return busy < MAX_BUSY_HANDLES_A_USER ||
           fail(error, ERROR_BUDGET, "Wait for one of them to finish.",
                "a user may have at most %d databases at work at once", MAX_BUSY_HANDLES_A_USER);
}

/* @evicted gets the one that made room, if any did. */
static Handle *
add(Handles *handles, const char *user, const char *key, Handle **evicted, GError **error)
{
    Handle *handle;

    if (handles->open->len == MAX_HANDLES &&
        (*evicted = remove_idlest(handles, G_MAXINT64)) == NULL) {
        fail(error, ERROR_CONNECTION, "Try again shortly.",
             "the server has %d databases at work, and no room for another", MAX_HANDLES);
        return NULL;
    }
    if (!handles->has_sweeper)
        handles->has_sweeper = pthread_create(&handles->sweeper, NULL, sweep, handles) == 0;
    handle = g_new(Handle, 1);
    *handle = (Handle){.handles = handles, .user = g_strdup(user), .key = g_strdup(key)};
    g_ptr_array_add(handles->open, handle);
    return handle;
}

/* A reference to one that is open, or that is now this thread's to open. */
static Handle *
claim(Handles *handles, const Request *request, const char *key, GError **error)
{
    g_autoptr(Handle) evicted = NULL;
    Handle *handle;

    pthread_mutex_lock(&handles->lock);
    while ((handle = find(handles, request->user, key)) != NULL && handle->session.askdb == NULL &&
           !askdb_cancel_is_requested(request->cancel))
        wait_briefly(&handles->has_opened, &handles->lock, CANCEL_POLL_MS);
    if (!cancel_check(request->cancel, error) || ((handle == NULL || handle->references == 0) &&
                                                  !check_share(handles, request->user, error)))
        handle = NULL;
    else if (handle == NULL)
        handle = add(handles, request->user, key, &evicted, error);
    if (handle != NULL)
        handle->references++;
    pthread_mutex_unlock(&handles->lock);
    return handle;
}

Session *
handles_take(Handles *handles, const Request *request, const char *key, Opener open, void *data,
             GError **error)
{
    Handle *handle = claim(handles, request, key, error);
    Askdb *askdb;

    if (handle == NULL || handle->session.askdb != NULL)
        return (Session *)handle;
    askdb = open(data, error);
    pthread_mutex_lock(&handles->lock);
    handle->session.askdb = askdb;
    pthread_cond_broadcast(&handles->has_opened);
    pthread_mutex_unlock(&handles->lock);
    if (askdb != NULL)
        return &handle->session;
    handles_give_back(&handle->session);
    return NULL;
}

void
handles_give_back(Session *session)
{
    Handle *handle = (Handle *)session;
    Handles *handles = handle->handles;
    gboolean is_over;

    pthread_mutex_lock(&handles->lock);
    handle->last_use = g_get_monotonic_time();
    is_over = --handle->references == 0 && (handle->key == NULL || session->askdb == NULL);
    if (is_over)
        g_ptr_array_remove_fast(handles->open, handle);
    pthread_mutex_unlock(&handles->lock);
    if (is_over)
        handle_close(handle);
}

void
handles_drop(Handles *handles, const Request *request, const char *key)
{
    Handle *handle;

    pthread_mutex_lock(&handles->lock);
    handle = find(handles, request->user, key);
    if (handle != NULL) {
        g_clear_pointer(&handle->key, g_free);
        handle->references++;
    }
    pthread_mutex_unlock(&handles->lock);
    if (handle != NULL)
        handles_give_back(&handle->session);
}
