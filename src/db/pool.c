#include "db/pool.h"

#include <pthread.h>

#define MAX_IDLE_CONNECTIONS 8

struct Pool {
    const Engine *engine;
    const Dialect *dialect;
    char *url;
    char *identity;
    pthread_mutex_t lock;
    Connection *idle[MAX_IDLE_CONNECTIONS];
    size_t idle_count;
};

Pool *
pool_open(const char *url, const AskdbCancel *cancel, GError **error)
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
    pool->identity = engine->identify(first);
    pthread_mutex_init(&pool->lock, NULL);
    pool_give_back(pool, first);
    return pool;
}

void
pool_free(Pool *pool)
{
    for (size_t i = 0; i < pool->idle_count; i++)
        pool->engine->close(pool->idle[i]);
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

static Connection *
take_idle(Pool *pool)
{
    Connection *connection = NULL;

    pthread_mutex_lock(&pool->lock);
    if (pool->idle_count > 0)
        connection = pool->idle[--pool->idle_count];
    pthread_mutex_unlock(&pool->lock);
    return connection;
}

Connection *
pool_take(Pool *pool, const AskdbCancel *cancel, GError **error)
{
    Connection *connection;

    while ((connection = take_idle(pool)) != NULL) {
        if (pool->engine->is_usable == NULL || pool->engine->is_usable(connection))
            return connection;
        pool->engine->close(connection);
    }
    return pool->engine->open(pool->url, cancel, error);
}

void
pool_give_back(Pool *pool, Connection *connection)
{
    gboolean is_kept;

    pthread_mutex_lock(&pool->lock);
    is_kept = pool->idle_count < MAX_IDLE_CONNECTIONS;
    if (is_kept)
        pool->idle[pool->idle_count++] = connection;
    pthread_mutex_unlock(&pool->lock);
    if (!is_kept)
        pool->engine->close(connection);
}
