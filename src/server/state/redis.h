/* redis.h: commands to one Redis server, from any thread. Every failure of a command is a
 * temporary error, and the next one connects again. */
#pragma once

#include "base/json.h"

/* Starts every key, so that the server can be shared with other programs. */
#define REDIS_PREFIX "askdb:"

typedef struct Redis Redis;

/* Fails unless the server answers. No error quotes @url. */
Redis *redis_open(const char *url, GError **error);
void redis_close(Redis *redis);
/* NULL ends the @words. The reply is a string, an integer, null or an array of them. */
json_t *redis_run(Redis *redis, const char *const *words, GError **error);
/* As PX and PEXPIRE take it. */
char *redis_milliseconds(double seconds);
