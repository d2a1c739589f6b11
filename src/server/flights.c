#include "server/flights.h"

#include "base/cancel.h"

#include <pthread.h>

#define APPROVAL_SECONDS 600

typedef enum {
    APPROVAL_NONE,
    APPROVAL_AWAITED,
    APPROVAL_GIVEN,
    APPROVAL_REFUSED,
} Approval;

struct Flights {
    pthread_mutex_t lock;
    GHashTable *by_key;
};

struct Flight {
    Flights *flights;
    char *key;
    AskdbCancel *cancel;
    Approval approval;
    char *edit;
};

Flights *
flights_new(void)
{
    Flights *flights = g_new(Flights, 1);

    *flights = (Flights){PTHREAD_MUTEX_INITIALIZER, g_hash_table_new(g_str_hash, g_str_equal)};
    return flights;
}

void
flights_free(Flights *flights)
{
    g_hash_table_unref(flights->by_key);
    pthread_mutex_destroy(&flights->lock);
    g_free(flights);
}

size_t
flights_count(Flights *flights)
{
    size_t count;

    pthread_mutex_lock(&flights->lock);
    count = g_hash_table_size(flights->by_key);
    pthread_mutex_unlock(&flights->lock);
    return count;
}

static char *
key_of(const Request *request, const char *conversation)
{
    return g_strdup_printf("%zu:%s%s", strlen(request->user), request->user, conversation);
}

Flight *
flight_begin(const Request *request, const char *conversation)
{
    Flights *flights = request->server->flights;
    g_autofree char *key = key_of(request, conversation);
    Flight *flight = NULL;

    pthread_mutex_lock(&flights->lock);
    if (!g_hash_table_contains(flights->by_key, key)) {
        flight = g_new(Flight, 1);
        *flight = (Flight){flights, g_steal_pointer(&key), request->cancel};
        g_hash_table_insert(flights->by_key, flight->key, flight);
    }
    pthread_mutex_unlock(&flights->lock);
    return flight;
}

void
flight_end(Flight *flight)
{
    pthread_mutex_lock(&flight->flights->lock);
    g_hash_table_remove(flight->flights->by_key, flight->key);
    pthread_mutex_unlock(&flight->flights->lock);
    g_free(flight->key);
    g_free(flight->edit);
    g_free(flight);
}

void
flight_expect_approval(Flight *flight)
{
    pthread_mutex_lock(&flight->flights->lock);
    flight->approval = APPROVAL_AWAITED;
    pthread_mutex_unlock(&flight->flights->lock);
}

gboolean
flight_await_approval(Flight *flight, char **edit)
{
    const gint64 deadline = deadline_after(APPROVAL_SECONDS);
    Approval approval = APPROVAL_AWAITED;

    while (approval == APPROVAL_AWAITED) {
        const gboolean may_wait = cancel_sleep(flight->cancel, CANCEL_POLL_MS / 1000.0, NULL) &&
                                  g_get_monotonic_time() < deadline;

        pthread_mutex_lock(&flight->flights->lock);
        if (!may_wait)
            flight->approval = APPROVAL_REFUSED;
        approval = flight->approval;
        *edit = g_steal_pointer(&flight->edit);
        pthread_mutex_unlock(&flight->flights->lock);
    }
    return approval == APPROVAL_GIVEN;
}

gboolean
flights_cancel(const Request *request, const char *conversation)
{
    Flights *flights = request->server->flights;
    g_autofree char *key = key_of(request, conversation);
    const Flight *flight;

    pthread_mutex_lock(&flights->lock);
    flight = g_hash_table_lookup(flights->by_key, key);
    if (flight != NULL)
        askdb_cancel_request(flight->cancel);
    pthread_mutex_unlock(&flights->lock);
    return flight != NULL;
}

gboolean
flights_decide(const Request *request, const char *conversation, gboolean is_approved,
               const char *edit)
{
    Flights *flights = request->server->flights;
    g_autofree char *key = key_of(request, conversation);
    Flight *flight;
    gboolean is_awaited;

    pthread_mutex_lock(&flights->lock);
    flight = g_hash_table_lookup(flights->by_key, key);
    is_awaited = flight != NULL && flight->approval == APPROVAL_AWAITED;
    if (is_awaited) {
        flight->approval = is_approved ? APPROVAL_GIVEN : APPROVAL_REFUSED;
        flight->edit = g_strdup(edit);
    }
    pthread_mutex_unlock(&flights->lock);
    return is_awaited;
}
