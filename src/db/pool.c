#include "db/pool.h"

#include "base/cancel.h"
#include "base/error.h"
#include "db/url.h"

#define MIN_PATIENCE_SECONDS 10

struct Pool {
    const Engine *engine;
    const Dialect *dialect;
    char *url;
    char *identity;
    size_t most;
    double patience_seconds;
    pthread_mutex_t lock;
    GQueue idle; /* the last one used comes first, since its caches are warm */
    size_t lent;
    GQueue waiting; /* of Waiter; a turn goes straight to the first, so that none is overtaken */
};

typedef struct {
    GList link;
    pthread_cond_t has_news;
    gboolean has_turn;
} Waiter;

static _Thread_local const Pool *reserved;

/* A guest shares no cached schema or values with anyone, whatever their server says that it is. */
static char *
identify(const Engine *engine, const Connection *connection, const char *url)
{
    g_autofree char *identity = engine->identify(connection);
    g_autofree char *guest = url_guest(url);

    return guest ? g_strjoin("\n", "guest", guest, identity, NULL) : g_steal_pointer(&identity);
}

Pool *
pool_open(const char *url, size_t most, double patience_seconds, const AskdbCancel *cancel,
          GError **error)
{
    const Engine *engine = engine_for_url(url, error);
    Connection *first = engine ? engine->open(url, cancel, error) : NULL;
    Pool *pool;

    if (first == NULL)
        return NULL;
    pool = g_new0(Pool, 1);
    pool->engine = engine;
    pool->dialect = engine->dialect(first);
    pool->url = g_strdup(url);
    pool->identity = identify(engine, first, url);
    pthread_mutex_init(&pool->lock, NULL);
    pool->most = most;
    pool->patience_seconds = patience_seconds;
    g_queue_push_head(&pool->idle, first);
    return pool;
}

void
pool_free(Pool *pool)
{
    while (pool->idle.length > 0)
        pool->engine->close(g_queue_pop_head(&pool->idle));
    pthread_mutex_destroy(&pool->lock);
    g_free(pool->url);
    g_free(pool->identity);
    g_free(pool);
}

const Engine *
pool_engine(const Pool *pool)
{
    return pool->engine;
}

const Dialect *
pool_dialect(const Pool *pool)
{
    return pool->dialect;
}

const char *
pool_identity(const Pool *pool)
{
    return pool->identity;
}

gboolean
pool_is_full(Pool *pool)
{
    gboolean is_full;

    pthread_mutex_lock(&pool->lock);
    is_full = pool->lent == pool->most;
    pthread_mutex_unlock(&pool->lock);
    return is_full;
}

/* Called with the lock held. */
static gboolean
wait_in_line(Pool *pool, const AskdbCancel *cancel)
{
    const gint64 deadline = deadline_after(MAX(pool->patience_seconds, MIN_PATIENCE_SECONDS));
    Waiter waiter = {{&waiter}, PTHREAD_COND_INITIALIZER};

    g_queue_push_tail_link(&pool->waiting, &waiter.link);
    /* Each looks less often when there are many, or looking would be most of the work. */
    while (!waiter.has_turn && !askdb_cancel_is_requested(cancel) &&
           g_get_monotonic_time() < deadline)
        wait_briefly(&waiter.has_news, &pool->lock, MAX(CANCEL_POLL_MS, (int)pool->waiting.length));
    if (!waiter.has_turn)
        g_queue_unlink(&pool->waiting, &waiter.link);
    pthread_cond_destroy(&waiter.has_news);
    return waiter.has_turn;
}

static gboolean
wait_for_turn(Pool *pool, const AskdbCancel *cancel, GError **error)
{
    gboolean has_turn = TRUE;

    pthread_mutex_lock(&pool->lock);
    if (pool->lent < pool->most)
        pool->lent++;
    else
        has_turn = wait_in_line(pool, cancel);
    pthread_mutex_unlock(&pool->lock);
    return has_turn || (cancel_check(cancel, error) &&
                        fail(error, ERROR_CONNECTION, "Try again later, or raise max_connections.",
                             "all %zu connections to the database are busy", pool->most));
}

static Connection *
take_idle(Pool *pool)
{
    Connection *connection;

    pthread_mutex_lock(&pool->lock);
    connection = g_queue_pop_head(&pool->idle);
    pthread_mutex_unlock(&pool->lock);
    return connection;
}

Connection *
pool_take(Pool *pool, const AskdbCancel *cancel, GError **error)
{
    Connection *connection;

    if (reserved != pool && !wait_for_turn(pool, cancel, error))
        return NULL;
    while ((connection = take_idle(pool)) != NULL) {
        if (pool->engine->is_usable == NULL || pool->engine->is_usable(connection))
            return connection;
        pool->engine->close(connection);
    }
    connection = pool->engine->open(pool->url, cancel, error);
    if (connection == NULL)
        pool_give_back(pool, NULL);
    return connection;
}

static void
pass_turn(Pool *pool)
{
    Waiter *next = pool->waiting.length > 0 ? g_queue_pop_head_link(&pool->waiting)->data : NULL;

    if (next == NULL) {
        pool->lent--;
        return;
    }
    next->has_turn = TRUE;
    pthread_cond_signal(&next->has_news);
}

void
pool_give_back(Pool *pool, Connection *connection)
{
    pthread_mutex_lock(&pool->lock);
    if (connection != NULL)
        g_queue_push_head(&pool->idle, connection);
    if (reserved != pool)
        pass_turn(pool);
    pthread_mutex_unlock(&pool->lock);
}

gboolean
pool_reserve(Pool *pool, const AskdbCancel *cancel, GError **error)
{
    reserved = wait_for_turn(pool, cancel, error) ? pool : NULL;
    return reserved != NULL;
}

void
pool_release(Pool *pool)
{
    reserved = NULL;
    pool_give_back(pool, NULL);
}
