#include "server/state/redis.h"

#include "db/url.h"
#include "store/connections.h"

#include <errno.h>
#include <fcntl.h>
#include <hiredis.h>
#include <poll.h>

#define DEFAULT_PORT 6379
#define MAX_CONNECTIONS 8
#define ANSWER_SECONDS 5
#define MAX_ANSWER_SECONDS 3600
#define SHAPE_HINT                                                                                 \
    "Write redis://user:password@host:port/0, in which all but the host is optional, or "          \
    "unix:///path/to/socket?db=0. The options are db and socket_timeout."

G_DEFINE_AUTOPTR_CLEANUP_FUNC(redisContext, redisFree)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(redisReply, freeReplyObject)

struct Redis {
    Url *url;
    char *socket_path;    /* or NULL */
    const char *database; /* its number, or NULL */
    struct timeval patience;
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

static void
fail_lost(const redisContext *context, GError **error)
{
    const gboolean is_late = context->err == REDIS_ERR_IO && errno == EAGAIN;

    fail(error, ERROR_CONNECTION, "Check that the server of REDIS_URL is running, and try again.",
         "could not reach Redis: %s", is_late ? "no answer in time" : context->errstr);
}

static json_t *
run(redisContext *context, const char *const *words, GError **error)
{
    g_autoptr(redisReply) reply =
        redisCommandArgv(context, (int)g_strv_length((char **)words), (const char **)words, NULL);

    if (reply == NULL) {
        fail_lost(context, error);
        return NULL;
    }
    if (reply->type != REDIS_REPLY_ERROR)
        return convert(reply);
    /* A new connection may reach the server that has taken over. */
    context->err = REDIS_ERR_OTHER;
    /* About a command that it does not know, it quotes the arguments. */
    fail(error, ERROR_CONNECTION,
         "Check the user, password and database in REDIS_URL, and the Redis server's log.",
         "Redis refused %s: %.*s", words[0], (int)strcspn(reply->str, "'`"), reply->str);
    return NULL;
}

static gboolean
succeeds(redisContext *context, const char *const *words, GError **error)
{
    g_autoptr(json_t) reply = run(context, words, error);

    return reply != NULL;
}

static gboolean
greet(const Redis *redis, redisContext *context, GError **error)
{
    const Url *url = redis->url;
    const char *const as_user[] = {"AUTH", url->user, url->password, NULL};
    const char *const as_default[] = {"AUTH", url->password, NULL};

    return (url->password == NULL || succeeds(context, url->user ? as_user : as_default, error)) &&
           succeeds(context,
                    (const char *[]){redis->database ? "SELECT" : "PING", redis->database, NULL},
                    error);
}

static void *
open_connection(const void *place, GError **error)
{
    const Redis *redis = place;
    const Url *url = redis->url;
    const int port = url->port ? (int)g_ascii_strtoll(url->port, NULL, 10) : DEFAULT_PORT;
    g_autoptr(redisContext) context =
        redis->socket_path ? redisConnectUnixWithTimeout(redis->socket_path, redis->patience)
                           : redisConnectWithTimeout(url->host, port, redis->patience);

    if (context->err != 0 || redisSetTimeout(context, redis->patience) != REDIS_OK) {
        fail_lost(context, error);
        return NULL;
    }
    fcntl(context->fd, F_SETFD, FD_CLOEXEC);
    if (redis->socket_path == NULL)
        redisEnableKeepAlive(context);
    return greet(redis, context, error) ? g_steal_pointer(&context) : NULL;
}

/* A server speaks to an idle client only to say goodbye. */
static gboolean
is_usable(void *connection)
{
    const redisContext *context = connection;

    return context->err == 0 && poll(&(struct pollfd){context->fd, POLLIN}, 1, 0) == 0;
}

static void
close_connection(void *connection)
{
    redisFree(connection);
}

static gboolean
read_option(Redis *redis, const UrlOption *option)
{
    const double seconds = g_ascii_strtod(option->value, NULL);

    if (g_str_equal(option->name, "db")) {
        redis->database = option->value;
        return TRUE;
    }
    if (!g_str_equal(option->name, "socket_timeout") ||
        !(seconds >= 0.001 && seconds <= MAX_ANSWER_SECONDS))
        return FALSE;
    redis->patience.tv_sec = (time_t)seconds;
    redis->patience.tv_usec = (suseconds_t)(seconds * G_USEC_PER_SEC) % G_USEC_PER_SEC;
    return TRUE;
}

static gboolean
read_place(Redis *redis)
{
    const Url *url = redis->url;

    if (g_str_equal(url->scheme, "unix") && url->host == NULL && url->database != NULL)
        redis->socket_path = g_strconcat("/", url->database, NULL);
    else if (g_str_equal(url->scheme, "redis") && url->host != NULL && url->driver == NULL)
        redis->database = url->database;
    else
        return FALSE;
    for (guint i = 0; i < url->options->len; i++) {
        if (!read_option(redis, &g_array_index(url->options, UrlOption, i)))
            return FALSE;
    }
    return redis->database == NULL ||
           g_ascii_string_to_unsigned(redis->database, 10, 0, G_MAXINT, NULL, NULL);
}

static gboolean
read_url(Redis *redis, const char *text, GError **error)
{
    g_autofree char *scheme = url_scheme(text);

    redis->url = scheme ? url_parse(text, NULL) : NULL;
    if (redis->url != NULL && read_place(redis))
        return TRUE;
    if (g_strcmp0(scheme, "rediss") == 0)
        fail(error, ERROR_CONFIG,
             "Use redis:// on a private network, or through a TLS tunnel such as stunnel.",
             "cannot use a rediss:// REDIS_URL: askdb does not speak TLS to Redis");
    else
        fail(error, ERROR_CONFIG, SHAPE_HINT, "cannot read REDIS_URL");
    return FALSE;
}

Redis *
redis_open(const char *url, GError **error)
{
    Redis *redis = g_new(Redis, 1);
    void *first;

    *redis = (Redis){.patience = {ANSWER_SECONDS}};
    first = read_url(redis, url, error) ? open_connection(redis, error) : NULL;
    redis->connections = connections_new(
        (ConnectionKind){"Redis", MAX_CONNECTIONS, open_connection, is_usable, close_connection},
        redis, first);
    if (first == NULL)
        g_clear_pointer(&redis, redis_close);
    return redis;
}

void
redis_close(Redis *redis)
{
    connections_free(redis->connections);
    g_clear_pointer(&redis->url, url_free);
    g_free(redis->socket_path);
    g_free(redis);
}

json_t *
redis_run(Redis *redis, const char *const *words, GError **error)
{
    redisContext *context = connections_borrow(redis->connections, FALSE, error);
    json_t *reply;

    if (context == NULL)
        return NULL;
    reply = run(context, words, error);
    connections_return(redis->connections, context);
    return reply;
}

char *
redis_milliseconds(double seconds)
{
    return g_strdup_printf("%.0f", MAX(seconds * 1000, 1));
}
