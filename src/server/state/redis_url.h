/* redis_url.h: where REDIS_URL points, and how to get there. Its options are redis-py's. No I/O. */
#pragma once

#include "db/url.h"

/* The options' text belongs to `url`. */
typedef struct {
    Url *url;
    char *socket_path;    /* or NULL */
    const char *database; /* its number, or NULL */
    double patience;      /* seconds */
    gboolean is_tls;
    gboolean skips_verifying;
    const char *authorities; /* these three are files, or NULL */
    const char *certificate;
    const char *key;
} RedisPlace;

/* Clear @place also after a failure. No error quotes @text. */
gboolean redis_place_read(RedisPlace *place, const char *text, GError **error);
void redis_place_clear(RedisPlace *place);
