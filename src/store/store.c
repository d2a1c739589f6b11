#include "store/store.h"

#include "store/connections.h"
#include "store/location.h"
#include "store/on_server.h"
#include "store/writes.h"

#include <stdatomic.h>

#define MAX_READERS 4

struct StoreLink {
    const Backend *backend;
    char *location;        /* may hold a password */
    gboolean is_in_memory; /* then a second connection would be to another database */
    Connections *connections;
    Writes *writes;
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

static const Backend *
backend_for(const char *location G_GNUC_UNUSED)
{
#ifdef HAVE_POSTGRES
    if (store_is_on_server(location))
        return &POSTGRES_BACKEND;
#endif
    return &SQLITE_BACKEND;
}

/* Each connection checks the format: the store may have been replaced since the last. */
static void *
connect_to(const void *place, GError **error)
{
    const StoreLink *link = place;
    g_autofree char *name = store_is_on_server(link->location) ? database_name(link->location)
                                                               : g_strdup(link->location);
    void *connection = link->backend->open(link->location, error);

    if (connection != NULL && !store_migrate(link->backend, connection, name, error))
        g_clear_pointer(&connection, link->backend->close);
    return connection;
}

/* To a request, whatever keeps a store from opening again is an outage, and no fault of its own. */
static void *
reconnect(const void *place, GError **error)
{
    g_autoptr(GError) cause = NULL;
    void *connection = connect_to(place, &cause);

    if (connection == NULL)
        fail(error, ERROR_CONNECTION, error_hint(cause), "%s", cause->message);
    return connection;
}

static gboolean
commit(void *data, Write *const *writes, size_t count, GError **error)
{
    const StoreLink *link = data;
    void *connection = connections_borrow(link->connections, !link->is_in_memory, error);
    gboolean is_committed;

    if (connection == NULL)
        return FALSE;
    is_committed = link->backend->commit(connection, writes, count, error);
    connections_return(link->connections, connection);
    return is_committed;
}

AskdbStore *
store_open(const AskdbConfig *config, GError **error)
{
    g_autofree char *location = store_is_on_server(config_text(config, SETTING_STORE))
                                    ? store_server_location(config, error)
                                    : store_location(config, error);
    g_autofree StoreLink *link = g_new0(StoreLink, 1);
    void *connection;

    if (location == NULL)
        return NULL;
    *link = (StoreLink){backend_for(location), location, g_str_equal(location, STORE_IN_MEMORY)};
    connection = connect_to(link, error);
    if (connection == NULL)
        return NULL;
    link->location = g_steal_pointer(&location);
    link->connections =
        connections_new((ConnectionKind){"the store", link->is_in_memory ? 1 : MAX_READERS,
                                         reconnect, link->backend->is_usable, link->backend->close},
                        link, connection);
    link->writes = writes_new(commit, link);
    return handle_new(g_steal_pointer(&link), "");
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
        writes_free(store->link->writes);
        connections_free(store->link->connections);
        g_free(store->link->location);
        g_free(store->link);
    }
    g_free(store->owner);
    g_free(store->trace_folder);
    g_free(store);
}

AskdbQuery *
store_read(const AskdbStore *store, const Statement *statement, GError **error)
{
    const StoreLink *link = store->link;
    void *connection = connections_borrow(link->connections, FALSE, error);
    AskdbQuery *result;

    if (connection == NULL)
        return NULL;
    result = link->backend->run(connection, statement, error);
    connections_return(link->connections, connection);
    return result;
}

AskdbQuery *
store_write(const AskdbStore *store, const Statement *statements, size_t count, GError **error)
{
    return writes_run(store->link->writes, statements, count, error);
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
