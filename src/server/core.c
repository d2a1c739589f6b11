/* core.c: the routes about the server itself. */
#include "server/connect/sessions.h"
#include "server/flights.h"
#include "server/monitor.h"
#include "server/routes.h"
#include "server/state/state.h"

extern const char embedded_core_openapi[];

/* The route is open, so it names the part that fails and keeps the cause for the log. */
static void
get_health(Request *request)
{
    const Server *server = request->server;
    g_autoptr(GError) cause = NULL;
    g_autoptr(AskdbQuery) answered = store_read(server->store, &(Statement){"SELECT 1"}, &cause);
    const char *failing = answered == NULL                      ? "store"
                          : !state_check(server->state, &cause) ? "shared state"
                          : !sessions_check(request, &cause)    ? "database"
                                                                : NULL;

    if (failing == NULL) {
        respond_json(request, HTTP_OK, json_pack("{ss}", "status", "ok"));
        return;
    }
    monitor_log(server->monitor, "unhealthy",
                json_pack("{ss ss}", "request_id", request->id, "cause", cause->message));
    respond_retry_after(request, 1);
    respond_problem(request, HTTP_UNAVAILABLE, "connection", "The server's log has the cause.",
                    "the %s does not answer", failing);
}

static void
get_prometheus(Request *request)
{
    char *text =
        monitor_write_metrics(request->server->monitor, flights_count(request->server->flights));

    respond_bytes(request, HTTP_OK, "text/plain; version=0.0.4",
                  g_bytes_new_take(text, strlen(text)));
}

static void
get_openapi(Request *request)
{
    respond_bytes(request, HTTP_OK, "application/json", router_document(request->server->router));
}

const RouteSet CORE_ROUTES = {
    embedded_core_openapi,
    (const Handler[]){{"getHealth", get_health},
                      {"getPrometheus", get_prometheus},
                      {"getOpenapi", get_openapi},
                      {0}},
};
