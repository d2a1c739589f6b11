/* redis_link.h: one connection to Redis, for one thread at a time. hiredis writes and reads the
 * protocol, and libcurl carries it, since Debian 12's hiredis has no TLS. */
#pragma once

#include "server/state/redis_url.h"

#include <hiredis.h>

typedef struct RedisLink RedisLink;

/* @place must outlive it. */
RedisLink *redis_link_open(const RedisPlace *place, GError **error);
void redis_link_close(RedisLink *link);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RedisLink, redis_link_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(redisReply, freeReplyObject)

/* NULL ends the @words. The reply may be an error of the server's. */
redisReply *redis_link_exchange(RedisLink *link, const char *const *words, GError **error);
/* Not after any error, since a new connection may reach the server that has taken over. */
gboolean redis_link_is_usable(RedisLink *link);
