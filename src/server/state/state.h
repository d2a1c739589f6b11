/* state.h: small values that expire, which all replicas share: in Redis where REDIS_URL is set, and
 * otherwise in the store. A failure is a temporary error, and the next call tries again. */
#pragma once

#include "server/server.h"
#include "server/state/redis.h"

State *state_new(const Server *server, GError **error);
void state_free(State *state);
gboolean state_check(State *state, GError **error);
/* NULL without REDIS_URL. */
Redis *state_redis(const State *state);

gboolean state_set(State *state, const char *key, const char *value, double seconds,
                   GError **error);
/* NULL without an error when there is none. */
char *state_get(State *state, const char *key, GError **error);
/* The same, deleting it: of two callers, only one gets it. */
char *state_take(State *state, const char *key, GError **error);
/* Adds to a counter that lives @seconds from its first use, and returns the sum; or -1. */
gint64 state_add(State *state, const char *key, gint64 amount, double seconds, GError **error);
/* An object of the live values whose keys are @group, a space and a name, by that name. Only a key
 * that was set with state_set_in() is among them. */
json_t *state_list(State *state, const char *group, GError **error);
gboolean state_set_in(State *state, const char *group, const char *name, const char *value,
                      double seconds, GError **error);
