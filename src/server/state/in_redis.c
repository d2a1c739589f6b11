/* in_redis.c: expiring values in Redis. A group is a set of names, which lives as long as the last
 * of them and is rid of the dead ones as it is used. */
#include "server/state/keeper.h"
#include "server/state/redis.h"

#define VALUE_PREFIX REDIS_PREFIX "value:"
#define GROUP_PREFIX REDIS_PREFIX "group:"

static const char SET_IN[] =
    "redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2]) "
    "for _, key in ipairs(redis.call('SRANDMEMBER', KEYS[2], 3)) do "
    "  if redis.call('EXISTS', key) == 0 then redis.call('SREM', KEYS[2], key) end "
    "end "
    "redis.call('SADD', KEYS[2], KEYS[1]) "
    "if redis.call('PTTL', KEYS[2]) < tonumber(ARGV[2]) then "
    "  redis.call('PEXPIRE', KEYS[2], ARGV[2]) "
    "end";
static const char TAKE[] = "local value = redis.call('GET', KEYS[1]) "
                           "redis.call('DEL', KEYS[1]) "
                           "return value";
static const char ADD[] = "redis.call('SET', KEYS[1], 0, 'PX', ARGV[2], 'NX') "
                          "return redis.call('INCRBY', KEYS[1], ARGV[1])";
static const char LIST[] = "local found = {} "
                           "for _, key in ipairs(redis.call('SMEMBERS', KEYS[1])) do "
                           "  local value = redis.call('GET', key) "
                           "  if value then table.insert(found, key) table.insert(found, value) "
                           "  else redis.call('SREM', KEYS[1], key) end "
                           "end "
                           "return found";

static gboolean
check(void *redis, GError **error)
{
    g_autoptr(json_t) reply = redis_run(redis, (const char *[]){"PING", NULL}, error);

    return reply != NULL;
}

static gboolean
set(void *redis, const char *group, const char *key, const char *value, double seconds,
    GError **error)
{
    g_autofree char *name = g_strconcat(VALUE_PREFIX, key, NULL);
    g_autofree char *members = g_strconcat(GROUP_PREFIX, group, NULL);
    g_autofree char *life = redis_milliseconds(seconds);
    const char *const alone[] = {"SET", name, value, "PX", life, NULL};
    const char *const grouped[] = {"EVAL", SET_IN, "2", name, members, value, life, NULL};
    g_autoptr(json_t) reply = redis_run(redis, group ? grouped : alone, error);

    return reply != NULL;
}

static char *
get(void *redis, const char *key, GError **error)
{
    g_autofree char *name = g_strconcat(VALUE_PREFIX, key, NULL);
    g_autoptr(json_t) reply = redis_run(redis, (const char *[]){"GET", name, NULL}, error);

    return g_strdup(json_string_value(reply));
}

static char *
take(void *redis, const char *key, GError **error)
{
    g_autofree char *name = g_strconcat(VALUE_PREFIX, key, NULL);
    g_autoptr(json_t) reply =
        redis_run(redis, (const char *[]){"EVAL", TAKE, "1", name, NULL}, error);

    return g_strdup(json_string_value(reply));
}

static gint64
add(void *redis, const char *key, gint64 amount, double seconds, GError **error)
{
    g_autofree char *name = g_strconcat(VALUE_PREFIX, key, NULL);
    g_autofree char *added = g_strdup_printf("%" G_GINT64_FORMAT, amount);
    g_autofree char *life = redis_milliseconds(seconds);
    g_autoptr(json_t) reply =
        redis_run(redis, (const char *[]){"EVAL", ADD, "1", name, added, life, NULL}, error);

    return reply ? json_integer_value(reply) : -1;
}

static json_t *
list(void *redis, const char *group, GError **error)
{
    const size_t skipped = strlen(VALUE_PREFIX) + strlen(group) + 1;
    g_autofree char *members = g_strconcat(GROUP_PREFIX, group, NULL);
    g_autoptr(json_t) pairs =
        redis_run(redis, (const char *[]){"EVAL", LIST, "1", members, NULL}, error);
    json_t *values = pairs ? json_object() : NULL;

    for (size_t i = 0; i < json_array_size(pairs); i += 2)
        json_object_set(values, json_string_value(json_array_get(pairs, i)) + skipped,
                        json_array_get(pairs, i + 1));
    return values;
}

const Keeper REDIS_KEEPER = {check, set, get, take, add, list};
