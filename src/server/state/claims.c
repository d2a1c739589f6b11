#include "server/state/claims.h"

/* A hash of replica, number and approval. */
#define CLAIM_PREFIX REDIS_PREFIX "claim:"
/* A set of a user's claims, which may have ended. */
#define USER_PREFIX REDIS_PREFIX "claims:"
#define INBOX_PREFIX REDIS_PREFIX "inbox:"
#define LIFE G_STRINGIFY(CLAIM_SECONDS)

/* Gives an Admission. A claim of the same replica is one that it could not release. */
static const char TAKE[] =
    "local holder, most = redis.call('HGET', KEYS[1], 'replica'), tonumber(ARGV[3]) "
    "if holder and holder ~= ARGV[1] then return 1 end "
    "redis.call('DEL', KEYS[1]) "
    "if most > 0 then "
    "  for _, key in ipairs(redis.call('SMEMBERS', KEYS[2])) do "
    "    if redis.call('EXISTS', key) == 0 then redis.call('SREM', KEYS[2], key) end "
    "  end "
    "  if redis.call('SCARD', KEYS[2]) >= most then return 2 end "
    "  redis.call('SADD', KEYS[2], KEYS[1]) "
    "  redis.call('EXPIRE', KEYS[2], " LIFE ") "
    "end "
    "redis.call('HSET', KEYS[1], 'replica', ARGV[1], 'number', ARGV[2]) "
    "redis.call('EXPIRE', KEYS[1], " LIFE ") "
    "return 0";
static const char RELEASE[] =
    "if redis.call('HGET', KEYS[1], 'replica') == ARGV[1] then redis.call('DEL', KEYS[1]) end";
static const char RENEW[] = "for _, pair in ipairs(cjson.decode(ARGV[2])) do "
                            "  local key = '" CLAIM_PREFIX "' .. pair[1] "
                            "  if redis.call('HGET', key, 'replica') == ARGV[1] then "
                            "    redis.call('EXPIRE', key, " LIFE ") "
                            "    redis.call('EXPIRE', '" USER_PREFIX "' .. pair[2], " LIFE ") "
                            "  end "
                            "end";
static const char AWAIT[] = "if redis.call('HGET', KEYS[1], 'replica') == ARGV[1] then "
                            "  redis.call('HSET', KEYS[1], 'approval', ARGV[2]) "
                            "end";
/* Gives a Posting. */
static const char POST[] =
    "local claim = redis.call('HMGET', KEYS[1], 'replica', 'number', 'approval') "
    "local message = cjson.decode(ARGV[1]) "
    "if not claim[1] then return 2 end "
    "if message.is_approved ~= nil then "
    "  if not claim[3] then return 2 elseif claim[3] == '0' then return 1 end "
    "  redis.call('HSET', KEYS[1], 'approval', 0) "
    "  message.approval = tonumber(claim[3]) "
    "end "
    "message.number = tonumber(claim[2]) "
    "redis.call('RPUSH', '" INBOX_PREFIX "' .. claim[1], cjson.encode(message)) "
    "redis.call('EXPIRE', '" INBOX_PREFIX "' .. claim[1], " LIFE ") "
    "return 0";
static const char COLLECT[] = "local messages = redis.call('LRANGE', KEYS[1], 0, -1) "
                              "if #messages > 0 then redis.call('DEL', KEYS[1]) end "
                              "return '[' .. table.concat(messages, ',') .. ']'";

/* @argument may be NULL. */
static void
run_on_claim(const Claims *claims, const char *script, const char *key, const char *argument)
{
    g_autofree char *name = g_strconcat(CLAIM_PREFIX, key, NULL);

    json_decref(redis_run(
        claims->redis, (const char *[]){"EVAL", script, "1", name, claims->replica, argument, NULL},
        NULL));
}

Admission
claims_take(const Claims *claims, const char *key, gint64 number, const char *user, size_t most,
            GError **error)
{
    g_autofree char *name = g_strconcat(CLAIM_PREFIX, key, NULL);
    g_autofree char *all = g_strconcat(USER_PREFIX, user, NULL);
    g_autofree char *numeral = g_strdup_printf("%" G_GINT64_FORMAT, number);
    g_autofree char *limit = g_strdup_printf("%zu", most);
    g_autoptr(json_t) reply = redis_run(
        claims->redis,
        (const char *[]){"EVAL", TAKE, "2", name, all, claims->replica, numeral, limit, NULL},
        error);

    return reply ? (Admission)json_integer_value(reply) : ADMISSION_FAILED;
}

void
claims_release(const Claims *claims, const char *key)
{
    run_on_claim(claims, RELEASE, key, NULL);
}

void
claims_renew(const Claims *claims, const json_t *held)
{
    g_autofree char *pairs = dump_json(held);

    json_decref(redis_run(
        claims->redis, (const char *[]){"EVAL", RENEW, "0", claims->replica, pairs, NULL}, NULL));
}

void
claims_await(const Claims *claims, const char *key, gint64 approval)
{
    g_autofree char *numeral = g_strdup_printf("%" G_GINT64_FORMAT, approval);

    run_on_claim(claims, AWAIT, key, numeral);
}

static Posting
post(Redis *redis, const char *key, json_t *taken)
{
    g_autoptr(json_t) message = taken;
    g_autofree char *text = message ? dump_json(message) : NULL;
    g_autofree char *name = g_strconcat(CLAIM_PREFIX, key, NULL);
    g_autoptr(json_t) reply =
        text ? redis_run(redis, (const char *[]){"EVAL", POST, "1", name, text, NULL}, NULL) : NULL;

    return reply ? (Posting)json_integer_value(reply) : POSTING_UNKNOWN;
}

Posting
claims_post_cancel(Redis *redis, const char *key)
{
    return post(redis, key, json_pack("{ss}", "key", key));
}

Posting
claims_post_decision(Redis *redis, const char *key, gboolean is_approved, const char *edit)
{
    return post(redis, key,
                json_pack("{ss sb ss*}", "key", key, "is_approved", is_approved, "edit", edit));
}

json_t *
claims_collect(const Claims *claims)
{
    g_autofree char *inbox = g_strconcat(INBOX_PREFIX, claims->replica, NULL);
    g_autoptr(json_t) reply =
        redis_run(claims->redis, (const char *[]){"EVAL", COLLECT, "1", inbox, NULL}, NULL);

    return reply ? json_loads(json_string_value(reply), 0, NULL) : NULL;
}
