#include "server/flights.h"

#include "base/cancel.h"
#include "server/state/state.h"

#include <pthread.h>

#define APPROVAL_SECONDS 600
#define POLL_SECONDS (CANCEL_POLL_MS / 1000.0)
#define RENEW_SECONDS (CLAIM_SECONDS / 5.0)
/* A client can have the last event of a stream, and ask again, just before that flight ends. */
#define LANDING_POLLS 4

typedef enum {
    APPROVAL_NONE,
    APPROVAL_AWAITED,
    APPROVAL_GIVEN,
    APPROVAL_REFUSED,
} Approval;

struct Flights {
    pthread_mutex_t lock;
    GHashTable *by_key;
    GHashTable *by_request;
    GHashTable *counts; /* without Redis: how many are admitted, by user */
    gint64 last_number;

    Claims claims; /* set when the watcher starts, at the first question with Redis */
    pthread_t watcher;
    AskdbCancel *stop;
};

struct Flight {
    Flights *flights;
    const Request *request;
    char *key;
    gint64 number;
    gboolean is_counted;
    gboolean is_claimed;
    Approval approval;
    gint64 approvals; /* so that a late decision is not taken for the next statement's */
    char *edit;
};

Flights *
flights_new(void)
{
    Flights *flights = g_new(Flights, 1);

    *flights = (Flights){PTHREAD_MUTEX_INITIALIZER, g_hash_table_new(g_str_hash, g_str_equal),
                         g_hash_table_new(NULL, NULL),
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                         .stop = askdb_cancel_new()};
    return flights;
}

void
flights_free(Flights *flights)
{
    askdb_cancel_request(flights->stop);
    if (flights->claims.redis != NULL)
        pthread_join(flights->watcher, NULL);
    askdb_cancel_free(flights->stop);
    g_free(flights->claims.replica);
    g_hash_table_unref(flights->by_key);
    g_hash_table_unref(flights->by_request);
    g_hash_table_unref(flights->counts);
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
    int polls = 0;

    do {
        pthread_mutex_lock(&flights->lock);
        if (!g_hash_table_contains(flights->by_key, key)) {
            flight = g_new(Flight, 1);
            *flight = (Flight){flights, request, g_steal_pointer(&key), ++flights->last_number};
            g_hash_table_insert(flights->by_key, flight->key, flight);
            g_hash_table_insert(flights->by_request, (void *)request, flight);
        }
        pthread_mutex_unlock(&flights->lock);
    } while (flight == NULL && polls++ < LANDING_POLLS &&
             cancel_sleep(request->cancel, POLL_SECONDS, NULL));
    return flight;
}

void
flight_end(Flight *flight)
{
    Flights *flights = flight->flights;
    const char *user = flight->request->user;

    /* First, so that this process has no later claim of that key. */
    if (flight->is_claimed)
        claims_release(&flights->claims, flight->key);
    pthread_mutex_lock(&flights->lock);
    g_hash_table_remove(flights->by_key, flight->key);
    g_hash_table_remove(flights->by_request, flight->request);
    if (flight->is_counted && --*(size_t *)g_hash_table_lookup(flights->counts, user) == 0)
        g_hash_table_remove(flights->counts, user);
    pthread_mutex_unlock(&flights->lock);
    g_free(flight->key);
    g_free(flight->edit);
    g_free(flight);
}

/* With the lock held. */
static gboolean
decide(Flight *flight, gboolean is_approved, const char *edit)
{
    if (flight == NULL || flight->approval != APPROVAL_AWAITED)
        return FALSE;
    flight->approval = is_approved ? APPROVAL_GIVEN : APPROVAL_REFUSED;
    flight->edit = g_strdup(edit);
    return TRUE;
}

static void
deliver(Flights *flights, const json_t *message)
{
    const json_t *is_approved = json_object_get(message, "is_approved");
    Flight *flight;

    pthread_mutex_lock(&flights->lock);
    flight = g_hash_table_lookup(flights->by_key, member_text(message, "key"));
    if (flight != NULL && flight->number == member_integer(message, "number")) {
        if (is_approved == NULL)
            askdb_cancel_request(flight->request->cancel);
        else if (flight->approvals == member_integer(message, "approval"))
            decide(flight, json_is_true(is_approved), member_string(message, "edit"));
    }
    pthread_mutex_unlock(&flights->lock);
}

static void
add_held(void *key, void *flight, void *held)
{
    json_array_append_new(held, json_pack("[ss]", key, ((const Flight *)flight)->request->user));
}

static void
renew(Flights *flights)
{
    g_autoptr(json_t) held = json_array();

    pthread_mutex_lock(&flights->lock);
    g_hash_table_foreach(flights->by_key, add_held, held);
    pthread_mutex_unlock(&flights->lock);
    claims_renew(&flights->claims, held);
}

static void *
watch(void *data)
{
    Flights *flights = data;
    gint64 next_renewal = deadline_after(RENEW_SECONDS);

    while (cancel_sleep(flights->stop, POLL_SECONDS, NULL)) {
        g_autoptr(json_t) messages = NULL;

        if (flights_count(flights) == 0)
            continue;
        messages = claims_collect(&flights->claims);
        for (size_t i = 0; i < json_array_size(messages); i++)
            deliver(flights, json_array_get(messages, i));
        if (g_get_monotonic_time() >= next_renewal) {
            renew(flights);
            next_renewal = deadline_after(RENEW_SECONDS);
        }
    }
    return NULL;
}

static Admission
admit_everywhere(Flight *flight, Redis *redis, size_t most, GError **error)
{
    Flights *flights = flight->flights;
    Admission admission = ADMISSION_FAILED;
    gboolean is_watched;

    pthread_mutex_lock(&flights->lock);
    if (flights->claims.redis == NULL &&
        pthread_create(&flights->watcher, NULL, watch, flights) == 0)
        flights->claims = (Claims){redis, g_uuid_string_random()};
    is_watched = flights->claims.redis != NULL;
    pthread_mutex_unlock(&flights->lock);
    if (is_watched)
        admission = claims_take(&flights->claims, flight->key, flight->number,
                                flight->request->user, most, error);
    else
        fail(error, ERROR_CONNECTION, "Try again shortly.", "could not start a thread");
    flight->is_claimed = admission == ADMISSION_GRANTED;
    return admission;
}

static Admission
admit_here(Flight *flight, size_t most)
{
    Flights *flights = flight->flights;
    size_t *count;

    if (most == 0)
        return ADMISSION_GRANTED;
    pthread_mutex_lock(&flights->lock);
    count = g_hash_table_lookup(flights->counts, flight->request->user);
    if (count == NULL) {
        count = g_new0(size_t, 1);
        g_hash_table_insert(flights->counts, g_strdup(flight->request->user), count);
    }
    flight->is_counted = *count < most;
    *count += flight->is_counted ? 1 : 0;
    pthread_mutex_unlock(&flights->lock);
    return flight->is_counted ? ADMISSION_GRANTED : ADMISSION_TOO_MANY;
}

Admission
flights_admit(const Request *request, size_t most, GError **error)
{
    Flights *flights = request->server->flights;
    Redis *redis = state_redis(request->server->state);
    Admission admission;
    Flight *flight;
    int polls = 0;

    pthread_mutex_lock(&flights->lock);
    flight = g_hash_table_lookup(flights->by_request, request);
    pthread_mutex_unlock(&flights->lock);
    do {
        admission = redis ? admit_everywhere(flight, redis, most, error) : admit_here(flight, most);
    } while ((admission == ADMISSION_BUSY || admission == ADMISSION_TOO_MANY) &&
             polls++ < LANDING_POLLS && cancel_sleep(request->cancel, POLL_SECONDS, NULL));
    return admission;
}

void
flight_expect_approval(Flight *flight)
{
    pthread_mutex_lock(&flight->flights->lock);
    flight->approval = APPROVAL_AWAITED;
    flight->approvals++;
    pthread_mutex_unlock(&flight->flights->lock);
    if (flight->is_claimed)
        claims_await(&flight->flights->claims, flight->key, flight->approvals);
}

gboolean
flight_await_approval(Flight *flight, char **edit)
{
    const gint64 deadline = deadline_after(APPROVAL_SECONDS);
    Approval approval = APPROVAL_AWAITED;

    while (approval == APPROVAL_AWAITED) {
        const gboolean may_wait = cancel_sleep(flight->request->cancel, POLL_SECONDS, NULL) &&
                                  g_get_monotonic_time() < deadline;

        pthread_mutex_lock(&flight->flights->lock);
        if (!may_wait)
            flight->approval = APPROVAL_REFUSED;
        approval = flight->approval;
        *edit = g_steal_pointer(&flight->edit);
        pthread_mutex_unlock(&flight->flights->lock);
    }
    if (flight->is_claimed)
        claims_await(&flight->flights->claims, flight->key, 0);
    return approval == APPROVAL_GIVEN;
}

gboolean
flights_cancel(const Request *request, const char *conversation)
{
    Flights *flights = request->server->flights;
    Redis *redis = state_redis(request->server->state);
    g_autofree char *key = key_of(request, conversation);
    const Flight *flight;
    gboolean is_elsewhere;

    pthread_mutex_lock(&flights->lock);
    flight = g_hash_table_lookup(flights->by_key, key);
    if (flight != NULL)
        askdb_cancel_request(flight->request->cancel);
    pthread_mutex_unlock(&flights->lock);
    /* Even so: the flight here may be one that is about to be turned away. */
    is_elsewhere = redis != NULL && claims_post_cancel(redis, key) == POSTING_SENT;
    return flight != NULL || is_elsewhere;
}

/* Redis is asked first even about a flight of this process, so that only one decision is taken. */
gboolean
flights_decide(const Request *request, const char *conversation, gboolean is_approved,
               const char *edit)
{
    Flights *flights = request->server->flights;
    Redis *redis = state_redis(request->server->state);
    g_autofree char *key = key_of(request, conversation);
    const Posting posting =
        redis ? claims_post_decision(redis, key, is_approved, edit) : POSTING_UNKNOWN;
    gboolean is_awaited;

    if (posting != POSTING_UNKNOWN)
        return posting == POSTING_SENT;
    pthread_mutex_lock(&flights->lock);
    is_awaited = decide(g_hash_table_lookup(flights->by_key, key), is_approved, edit);
    pthread_mutex_unlock(&flights->lock);
    return is_awaited;
}
