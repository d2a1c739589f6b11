#include "server/state/state.h"

#include "base/cancel.h"
#include "server/state/keeper.h"

#include <stdatomic.h>

#define SWEEP_SECONDS 60

struct State {
    const Keeper *keeper;
    void *place;
    Redis *redis;
    _Atomic gint64 next_sweep;
};

/* Only a write adds to what must be swept, so no timer is needed. */
static void
sweep_if_due(State *state)
{
    gint64 due = state->next_sweep;

    if (state->keeper->sweep != NULL && g_get_monotonic_time() >= due &&
        atomic_compare_exchange_strong(&state->next_sweep, &due, deadline_after(SWEEP_SECONDS)))
        state->keeper->sweep(state->place);
}

State *
state_new(const Server *server, GError **error)
{
    const char *url = config_text(server->config, SETTING_REDIS_URL);
    Redis *redis = url ? redis_open(url, error) : NULL;
    State *state;

    if (url != NULL && redis == NULL)
        return NULL;
    state = g_new(State, 1);
    *state = redis ? (State){&REDIS_KEEPER, redis, redis} : (State){&STORE_KEEPER, server->store};
    sweep_if_due(state);
    return state;
}

void
state_free(State *state)
{
    g_clear_pointer(&state->redis, redis_close);
    g_free(state);
}

Redis *
state_redis(const State *state)
{
    return state->redis;
}

gboolean
state_check(State *state, GError **error)
{
    return state->keeper->check(state->place, error);
}

gboolean
state_set(State *state, const char *key, const char *value, double seconds, GError **error)
{
    sweep_if_due(state);
    return state->keeper->set(state->place, NULL, key, value, seconds, error);
}

gboolean
state_set_in(State *state, const char *group, const char *name, const char *value, double seconds,
             GError **error)
{
    g_autofree char *key = g_strconcat(group, " ", name, NULL);

    sweep_if_due(state);
    return state->keeper->set(state->place, group, key, value, seconds, error);
}

char *
state_get(State *state, const char *key, GError **error)
{
    return state->keeper->get(state->place, key, error);
}

char *
state_take(State *state, const char *key, GError **error)
{
    return state->keeper->take(state->place, key, error);
}

gint64
state_add(State *state, const char *key, gint64 amount, double seconds, GError **error)
{
    sweep_if_due(state);
    return state->keeper->add(state->place, key, amount, seconds, error);
}

json_t *
state_list(State *state, const char *group, GError **error)
{
    return state->keeper->list(state->place, group, error);
}
