#include "store/store.h"

#include "store/location.h"

#include <pthread.h>
#include <stdatomic.h>

struct StoreLink {
    const Backend *backend;
    void *connection;
    pthread_mutex_t lock;
    atomic_int references;
};

static AskdbStore *
handle_new(StoreLink *link, const char *owner)
{
    AskdbStore *store = g_new(AskdbStore, 1);

    link->references++;
    *store = (AskdbStore){link, g_strdup(owner)};
    return store;
}

AskdbStore *
store_open(const AskdbConfig *config, GError **error)
{
    g_autofree char *location = store_location(config, error);
    const Backend *backend = &SQLITE_BACKEND;
    void *connection = location ? backend->open(location, error) : NULL;
    StoreLink *link;

    if (connection == NULL)
        return NULL;
    if (!store_migrate(backend, connection, location, error)) {
        backend->close(connection);
        return NULL;
    }
    link = g_new0(StoreLink, 1);
    link->backend = backend;
    link->connection = connection;
    pthread_mutex_init(&link->lock, NULL);
    return handle_new(link, "");
}

AskdbStore *
store_share(const AskdbStore *store, const char *owner)
{
    AskdbStore *shared = handle_new(store->link, owner);

    shared->trace_folder = g_strdup(store->trace_folder);
    return shared;
}

void
askdb_store_close(AskdbStore *store)
{
    if (store == NULL)
        return;
    if (--store->link->references == 0) {
        store->link->backend->close(store->link->connection);
        pthread_mutex_destroy(&store->link->lock);
        g_free(store->link);
    }
    g_free(store->owner);
    g_free(store->trace_folder);
    g_free(store);
}

AskdbQuery *
store_read(const AskdbStore *store, const Statement *statement, GError **error)
{
    StoreLink *link = store->link;
    AskdbQuery *result;

    pthread_mutex_lock(&link->lock);
    result = link->backend->run(link->connection, statement, error);
    pthread_mutex_unlock(&link->lock);
    return result;
}

static AskdbQuery *
transact(const StoreLink *link, const Statement *statements, size_t count, GError **error)
{
    const Backend *backend = link->backend;
    AskdbQuery *result = backend->run(link->connection, &(Statement){backend->begin}, error);

    for (size_t i = 0; result != NULL && i < count; i++) {
        askdb_query_free(result);
        result = backend->run(link->connection, &statements[i], error);
    }
    if (result != NULL && backend->run_script(link->connection, "COMMIT", error))
        return result;
    askdb_query_free(result);
    backend->run_script(link->connection, "ROLLBACK", NULL);
    return NULL;
}

AskdbQuery *
store_write(const AskdbStore *store, const Statement *statements, size_t count, GError **error)
{
    AskdbQuery *result;

    pthread_mutex_lock(&store->link->lock);
    result = transact(store->link, statements, count, error);
    pthread_mutex_unlock(&store->link->lock);
    return result;
}

gssize
store_erase(const AskdbStore *store, const Statement *statements, size_t count, GError **error)
{
    g_autoptr(AskdbQuery) result = store_write(store, statements, count, error);

    if (result == NULL)
        return -1;
    if (store->link->backend->scrub != NULL)
        askdb_query_free(store_read(store, &(Statement){store->link->backend->scrub}, NULL));
    return (gssize)askdb_query_row_count(result);
}

char *
store_now(void)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();

    return g_date_time_format(now, "%Y-%m-%dT%H:%M:%S.%fZ");
}
