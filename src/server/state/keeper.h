/* keeper.h: a place that keeps the values of state.h, whose functions these are. */
#pragma once

#include "base/json.h"

typedef struct {
    gboolean (*check)(void *place, GError **error);
    /* @group is NULL, or starts @key. */
    gboolean (*set)(void *place, const char *group, const char *key, const char *value,
                    double seconds, GError **error);
    char *(*get)(void *place, const char *key, GError **error);
    char *(*take)(void *place, const char *key, GError **error);
    gint64 (*add)(void *place, const char *key, gint64 amount, double seconds, GError **error);
    json_t *(*list)(void *place, const char *group, GError **error);
    /* Deletes what has expired. Optional. */
    void (*sweep)(void *place);
} Keeper;

extern const Keeper STORE_KEEPER; /* its place is an AskdbStore */
extern const Keeper REDIS_KEEPER; /* its place is a Redis */
