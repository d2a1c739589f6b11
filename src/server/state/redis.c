#include "server/state/redis.h"

#include "server/state/redis_link.h"
#include "store/connections.h"

#include <curl/curl.h>

#define MAX_CONNECTIONS 8

struct Redis {
    RedisPlace place;
    Connections *connections;
};

static json_t *
convert_one(const redisReply *reply)
{
    if (reply->type == REDIS_REPLY_INTEGER)
        return json_integer(reply->integer);
    return reply->str ? json_stringn_nocheck(reply->str, reply->len) : json_null();
}

static json_t *
convert(const redisReply *reply)
{
    json_t *items;

    if (reply->type != REDIS_REPLY_ARRAY)
        return convert_one(reply);
    items = json_array();
    for (size_t i = 0; i < reply->elements; i++)
        json_array_append_new(items, convert_one(reply->element[i]));
    return items;
}

static json_t *
run(RedisLink *link, const char *const *words, GError **error)
{
    g_autoptr(redisReply) reply = redis_link_exchange(link, words, error);

    if (reply == NULL)
        return NULL;
    if (reply->type != REDIS_REPLY_ERROR)
        return convert(reply);
    /* About a command that it does not know, it quotes the arguments. */
    fail(error, ERROR_CONNECTION,
         "Check the user, password and database in REDIS_URL, and the Redis server's log.",
         "Redis refused %s: %.*s", words[0], (int)strcspn(reply->str, "'`"), reply->str);
    return NULL;
}

static gboolean
succeeds(RedisLink *link, const char *const *words, GError **error)
{
    g_autoptr(json_t) reply = run(link, words, error);

    return reply != NULL;
}

static gboolean
greet(const RedisPlace *place, RedisLink *link, GError **error)
{
    const Url *url = place->url;
    const char *const as_user[] = {"AUTH", url->user, url->password, NULL};
    const char *const as_default[] = {"AUTH", url->password, NULL};

    return (url->password == NULL || succeeds(link, url->user ? as_user : as_default, error)) &&
           succeeds(link,
                    (const char *[]){place->database ? "SELECT" : "PING", place->database, NULL},
                    error);
}

static void *
open_connection(const void *place, GError **error)
{
    g_autoptr(RedisLink) link = redis_link_open(place, error);

    return link != NULL && greet(place, link, error) ? g_steal_pointer(&link) : NULL;
}

static gboolean
is_usable(void *link)
{
    return redis_link_is_usable(link);
}

static void
close_connection(void *link)
{
    redis_link_close(link);
}

Redis *
redis_open(const char *url, GError **error)
{
    Redis *redis = g_new(Redis, 1);
    void *first;

    curl_global_init(CURL_GLOBAL_DEFAULT);
    first =
        redis_place_read(&redis->place, url, error) ? open_connection(&redis->place, error) : NULL;
    redis->connections = connections_new(
        (ConnectionKind){"Redis", MAX_CONNECTIONS, open_connection, is_usable, close_connection},
        &redis->place, first);
    if (first == NULL)
        g_clear_pointer(&redis, redis_close);
    return redis;
}

void
redis_close(Redis *redis)
{
    connections_free(redis->connections);
    redis_place_clear(&redis->place);
    g_free(redis);
}

json_t *
redis_run(Redis *redis, const char *const *words, GError **error)
{
    RedisLink *link = connections_borrow(redis->connections, FALSE, error);
    json_t *reply;

    if (link == NULL)
        return NULL;
    reply = run(link, words, error);
    connections_return(redis->connections, link);
    return reply;
}

char *
redis_milliseconds(double seconds)
{
    return g_strdup_printf("%.0f", MAX(seconds * 1000, 1));
}
