/* serve.c: put the server together, listen, and stop in good order. */
#include "server/serve.h"

#include "base/cancel.h"
#include "llm/http.h"
#include "server/connect/sessions.h"
#include "server/exposure.h"
#include "server/flights.h"
#include "server/monitor.h"
#include "server/routes.h"
#include "server/sign_in/accounts.h"
#include "server/state/limits.h"
#include "server/state/state.h"
#include "server/transport.h"

#include <errno.h>
#include <netdb.h>
#include <sqlite3.h>
#include <unistd.h>

#define WATCH_MICROSECONDS 100000

typedef struct addrinfo Addresses;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Addresses, freeaddrinfo)

static const RouteSet *const ROUTE_SETS[] = {
    &CORE_ROUTES,   &API_ROUTES, &CONNECT_ROUTES, &SIGN_IN_ROUTES,
    &COMPAT_ROUTES, &MCP_ROUTES, &PAGE_ROUTES,    NULL};

static void
server_clear(Server *server)
{
    g_clear_pointer(&server->router, router_free);
    g_clear_pointer(&server->flights, flights_free);
    g_clear_pointer(&server->limits, limits_free);
    g_clear_pointer(&server->sessions, sessions_free);
    g_clear_pointer(&server->accounts, accounts_free);
    g_clear_pointer(&server->state, state_free);
    g_clear_pointer(&server->monitor, monitor_free);
    askdb_store_close(server->store);
    g_free(server->origin);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Server, server_clear)

static int
open_listener(const AskdbConfig *config, GError **error)
{
    const char *host = config_text(config, SETTING_LISTEN);
    const char *port = config_text(config, SETTING_PORT);
    g_autoptr(Addresses) address = NULL;
    const int problem = getaddrinfo(host, port, &(Addresses){.ai_socktype = SOCK_STREAM}, &address);
    const int listener =
        problem == 0 ? socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0) : -1;

    if (listener >= 0 &&
        setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(listener, address->ai_addr, address->ai_addrlen) == 0 &&
        listen(listener, SOMAXCONN) == 0)
        return listener;
    fail(error, ERROR_CONFIG, "Choose another --port, or an address of this machine for --listen.",
         "could not listen on %s, port %s: %s", host, port,
         problem ? gai_strerror(problem) : g_strerror(errno));
    if (listener >= 0)
        close(listener);
    return -1;
}

static gboolean
learn_origin(Server *server, int listener, GError **error)
{
    const char *public_url = config_text(server->config, SETTING_PUBLIC_URL);
    struct sockaddr_storage address;
    socklen_t size = sizeof address;
    char host[NI_MAXHOST] = "";
    char port[NI_MAXSERV] = "";
    g_autofree char *bound = NULL;

    getsockname(listener, (struct sockaddr *)&address, &size);
    getnameinfo((struct sockaddr *)&address, size, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    bound = g_uri_join(0, "http", NULL, host, (int)g_ascii_strtoll(port, NULL, 10), "", NULL, NULL);
    server->is_loopback = http_is_loopback(bound);
    server->origin = http_origin(public_url ? public_url : bound);
    return server->origin != NULL ||
           fail(error, ERROR_CONFIG, "Write it as in https://askdb.example.com.",
                "public_url is not an HTTP address");
}

static gboolean
assemble(Server *server, const AskdbCancel *stop, GError **error)
{
    g_autoptr(AskdbError) problem = NULL;

    server->store = askdb_store_open(server->config, &problem);
    if (server->store == NULL)
        return fail_with(error, &problem->cause);
    server->router = router_new(ROUTE_SETS);
    server->flights = flights_new();
    server->monitor = monitor_new(server, error);
    server->state = server->monitor ? state_new(server, error) : NULL;
    server->limits = server->state ? limits_new(server) : NULL;
    server->accounts = server->state ? accounts_new(server, error) : NULL;
    server->sessions = server->accounts ? sessions_new(server, stop, error) : NULL;
    return server->sessions != NULL;
}

static void
tend(Transport *transport)
{
    g_usleep(WATCH_MICROSECONDS);
    transport_watch(transport);
}

static void
serve_until(const Server *server, Transport *transport, const AskdbCancel *stop)
{
    g_autofree char *link = accounts_link(server);
    gint64 deadline;

    g_print("askdb is at %s\n", link);
    while (!askdb_cancel_is_requested(stop))
        tend(transport);
    monitor_log(server->monitor, "stopping", json_object());
    transport_drain(transport);
    deadline = deadline_after(config_number(server->config, SETTING_SHUTDOWN_SECONDS));
    while (!transport_is_idle(transport) && g_get_monotonic_time() < deadline)
        tend(transport);
    transport_stop(transport);
}

static gboolean
run(const AskdbConfig *config, const AskdbCancel *stop, GError **error)
{
    g_auto(Server) server = {config};
    const int listener = exposure_check(config, error) ? open_listener(config, error) : -1;
    Transport *transport;

    if (listener < 0)
        return FALSE;
    if (!learn_origin(&server, listener, error) || !assemble(&server, stop, error)) {
        close(listener);
        return FALSE;
    }
    transport = transport_start(&server, listener, error);
    if (transport != NULL)
        serve_until(&server, transport, stop);
    return transport != NULL;
}

bool
server_run(const AskdbConfig *config, const AskdbCancel *stop, AskdbError **error)
{
    g_autoptr(GError) cause = NULL;

    /* To count its memory, SQLite would take one lock of the whole process at each allocation. */
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    return run(config, stop, &cause) || error_export(cause, error);
}
