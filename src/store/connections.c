#include "store/connections.h"

#include "base/cancel.h"

#define WAIT_SECONDS 10

struct Connections {
    ConnectionKind kind;
    const void *place;
    pthread_mutex_t lock;
    pthread_cond_t has_room;
    GPtrArray *idle; /* the latest is lent first, since its caches are warm */
    size_t lent;
};

Connections *
connections_new(ConnectionKind kind, const void *place, void *first)
{
    Connections *connections = g_new(Connections, 1);

    *connections = (Connections){kind, place, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
                                 g_ptr_array_new_with_free_func(kind.close)};
    if (first != NULL)
        g_ptr_array_add(connections->idle, first);
    return connections;
}

void
connections_free(Connections *connections)
{
    g_ptr_array_unref(connections->idle);
    pthread_cond_destroy(&connections->has_room);
    pthread_mutex_destroy(&connections->lock);
    g_free(connections);
}

static gboolean
wait_for_room(Connections *connections)
{
    const gint64 deadline = deadline_after(WAIT_SECONDS);

    while (connections->lent >= connections->kind.most &&
           wait_until(&connections->has_room, &connections->lock, deadline))
        continue;
    return connections->lent < connections->kind.most;
}

void *
connections_borrow(Connections *connections, gboolean is_urgent, GError **error)
{
    const ConnectionKind *kind = &connections->kind;
    void *connection = NULL;
    gboolean has_room;

    pthread_mutex_lock(&connections->lock);
    has_room = is_urgent || wait_for_room(connections);
    connections->lent += has_room ? 1 : 0;
    if (has_room && connections->idle->len > 0)
        connection = g_ptr_array_steal_index(connections->idle, connections->idle->len - 1);
    pthread_mutex_unlock(&connections->lock);
    if (!has_room) {
        fail(error, ERROR_CONNECTION, "It is overloaded or has stalled. Try again shortly.",
             "%s had no free connection for %d s", kind->title, WAIT_SECONDS);
        return NULL;
    }
    if (connection != NULL && kind->is_usable != NULL && !kind->is_usable(connection))
        g_clear_pointer(&connection, kind->close);
    if (connection == NULL)
        connection = kind->open(connections->place, error);
    if (connection == NULL)
        connections_return(connections, NULL);
    return connection;
}

void
connections_return(Connections *connections, void *connection)
{
    pthread_mutex_lock(&connections->lock);
    if (connection != NULL)
        g_ptr_array_add(connections->idle, connection);
    connections->lent--;
    pthread_cond_signal(&connections->has_room);
    pthread_mutex_unlock(&connections->lock);
}
