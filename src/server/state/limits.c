/* limits.c: without Redis, each process counts requests and questions for itself. Tokens are always
 * in the shared state, since a restart must not give them back. */
#include "server/state/limits.h"

#include "base/cancel.h"
#include "server/flights.h"
#include "server/monitor.h"
#include "server/state/state.h"

#include <pthread.h>

/* For a user who has signed in, where the operator has set nothing. */
#define TEAM_REQUESTS 600
#define TEAM_QUESTIONS 10
#define TEAM_TOKENS 5000000

/* A user's own statements get one in so many of max_connections. */
#define CONNECTION_SHARES 4
#define DAY_SECONDS 86400
#define RETRY_SECONDS 2

static const char COUNT_REQUEST[] =
    "redis.call('SET', KEYS[1], 0, 'EX', 60, 'NX') "
    "return {redis.call('INCR', KEYS[1]), redis.call('PTTL', KEYS[1])}";

/* It starts with a user's first request after the last has ended. */
typedef struct {
    gint64 requests;
    gint64 end; /* on the monotonic clock */
} Minute;

struct Limits {
    pthread_mutex_t lock;
    GHashTable *minutes; /* by user */
    json_t *statements;  /* how many are running, by user */
    pthread_cond_t has_turn;
    gint64 next_sweep;
};

Limits *
limits_new(const Server *server G_GNUC_UNUSED)
{
    Limits *limits = g_new(Limits, 1);

    *limits = (Limits){PTHREAD_MUTEX_INITIALIZER,
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                       json_object(), PTHREAD_COND_INITIALIZER};
    return limits;
}

void
limits_free(Limits *limits)
{
    g_hash_table_unref(limits->minutes);
    json_decref(limits->statements);
    pthread_cond_destroy(&limits->has_turn);
    pthread_mutex_destroy(&limits->lock);
    g_free(limits);
}

/* 0 for none. */
static size_t
limit_of(const Request *request, Setting setting, size_t for_team)
{
    return config_count(request->server->config, setting) ?: *request->user != '\0' ? for_team : 0;
}

static gboolean
refuse(Request *request, Setting setting, size_t most, const char *what, double seconds)
{
    g_autofree char *hint =
        g_strdup_printf("Try again after the time in Retry-After. The operator can raise %s.",
                        setting_name(setting));

    respond_retry_after(request, seconds);
    return respond_problem(request, HTTP_TOO_MANY_REQUESTS, "limit", hint,
                           "you have reached the limit on %s, which is %zu", what, most);
}

static gboolean
has_ended(void *user G_GNUC_UNUSED, void *minute, void *now)
{
    return ((const Minute *)minute)->end <= *(const gint64 *)now;
}

static void
count_here(Limits *limits, const char *user, gint64 now, Minute *counted)
{
    Minute *minute;

    pthread_mutex_lock(&limits->lock);
    if (now >= limits->next_sweep) {
        g_hash_table_foreach_remove(limits->minutes, has_ended, &now);
        limits->next_sweep = now + G_TIME_SPAN_MINUTE;
    }
    minute = g_hash_table_lookup(limits->minutes, user);
    if (minute == NULL || minute->end <= now) {
        minute = g_memdup2(&(Minute){0, now + G_TIME_SPAN_MINUTE}, sizeof(Minute));
        g_hash_table_replace(limits->minutes, g_strdup(user), minute);
    }
    minute->requests++;
    *counted = *minute;
    pthread_mutex_unlock(&limits->lock);
}

static gboolean
count_in_redis(Redis *redis, const char *user, gint64 now, Minute *counted, GError **error)
{
    g_autofree char *key = g_strconcat(REDIS_PREFIX "requests:", user, NULL);
    g_autoptr(json_t) reply =
        redis_run(redis, (const char *[]){"EVAL", COUNT_REQUEST, "1", key, NULL}, error);

    counted->requests = json_integer_value(json_array_get(reply, 0));
    counted->end = now + json_integer_value(json_array_get(reply, 1)) * G_TIME_SPAN_MILLISECOND;
    return reply != NULL;
}

gboolean
limits_admit_request(Request *request)
{
    const size_t most = limit_of(request, SETTING_USER_REQUESTS, TEAM_REQUESTS);
    const gint64 now = g_get_monotonic_time();
    Redis *redis = state_redis(request->server->state);
    g_autoptr(GError) cause = NULL;
    Minute minute;

    if (most == 0)
        return TRUE;
    if (redis == NULL)
        count_here(request->server->limits, request->user, now, &minute);
    else if (!count_in_redis(redis, request->user, now, &minute, &cause))
        return respond_error(request, cause);
    return (size_t)minute.requests <= most ||
           refuse(request, SETTING_USER_REQUESTS, most, "requests a minute",
                  (double)(minute.end - now) / G_TIME_SPAN_SECOND);
}

/* Days are those of UTC. */
static char *
tokens_key(const Request *request, double *seconds_left)
{
    const gint64 now = g_get_real_time() / G_TIME_SPAN_SECOND;

    *seconds_left = (double)(DAY_SECONDS - now % DAY_SECONDS);
    return g_strdup_printf("tokens %" G_GINT64_FORMAT " %s", now / DAY_SECONDS, request->user);
}

static gboolean
has_tokens_left(Request *request, size_t most)
{
    double seconds_left;
    g_autoptr(GError) cause = NULL;
    g_autofree char *key = tokens_key(request, &seconds_left);
    g_autofree char *spent = state_get(request->server->state, key, &cause);

    if (cause != NULL)
        return respond_error(request, cause);
    return spent == NULL || g_ascii_strtoull(spent, NULL, 10) < most ||
           refuse(request, SETTING_USER_TOKENS, most, "tokens a day", seconds_left);
}

gboolean
limits_begin_question(Request *request)
{
    const size_t tokens = limit_of(request, SETTING_USER_TOKENS, TEAM_TOKENS);
    const size_t questions = limit_of(request, SETTING_USER_QUESTIONS, TEAM_QUESTIONS);
    g_autoptr(GError) cause = NULL;

    if (tokens > 0 && !has_tokens_left(request, tokens))
        return FALSE;
    switch (flights_admit(request, questions, &cause)) {
    case ADMISSION_GRANTED:
        return TRUE;
    case ADMISSION_BUSY:
        return respond_problem(request, HTTP_CONFLICT, "busy", "Wait for its answer, or cancel it.",
                               "this conversation has a question in hand");
    case ADMISSION_TOO_MANY:
        return refuse(request, SETTING_USER_QUESTIONS, questions, "questions at once",
                      RETRY_SECONDS);
    default:
        return respond_error(request, cause);
    }
}

void
limits_end_question(const Request *request, gint64 tokens)
{
    double seconds_left;
    g_autoptr(GError) cause = NULL;
    g_autofree char *key = NULL;

    if (tokens <= 0 || limit_of(request, SETTING_USER_TOKENS, TEAM_TOKENS) == 0)
        return;
    key = tokens_key(request, &seconds_left);
    if (state_add(request->server->state, key, tokens, seconds_left, &cause) < 0)
        monitor_log(request->server->monitor, "tokens_not_counted",
                    json_pack("{ss ss}", "request_id", request->id, "cause", cause->message));
}

gboolean
limits_begin_statement(const Request *request, GError **error)
{
    const AskdbConfig *config = request->server->config;
    Limits *limits = request->server->limits;
    gint64 most;
    gint64 deadline;
    gint64 running;

    if (*request->user == '\0')
        return TRUE;
    most = MAX((gint64)config_count(config, SETTING_MAX_CONNECTIONS) / CONNECTION_SHARES, 1);
    deadline = deadline_after(config_number(config, SETTING_TIMEOUT));
    pthread_mutex_lock(&limits->lock);
    while ((running = member_integer(limits->statements, request->user)) >= most &&
           !askdb_cancel_is_requested(request->cancel) && g_get_monotonic_time() < deadline)
        wait_briefly(&limits->has_turn, &limits->lock, CANCEL_POLL_MS);
    if (running < most)
        json_object_set_new(limits->statements, request->user, json_integer(running + 1));
    pthread_mutex_unlock(&limits->lock);
    return running < most ||
           (cancel_check(request->cancel, error) &&
            fail(error, ERROR_CONNECTION,
                 "Send fewer at once. The operator can raise max_connections.",
                 "you have reached the limit on statements at once, which is %" G_GINT64_FORMAT,
                 most));
}

void
limits_end_statement(const Request *request)
{
    Limits *limits = request->server->limits;
    gint64 running;

    if (*request->user == '\0')
        return;
    pthread_mutex_lock(&limits->lock);
    running = member_integer(limits->statements, request->user) - 1;
    if (running > 0)
        json_object_set_new(limits->statements, request->user, json_integer(running));
    else
        json_object_del(limits->statements, request->user);
    pthread_cond_broadcast(&limits->has_turn);
    pthread_mutex_unlock(&limits->lock);
}
