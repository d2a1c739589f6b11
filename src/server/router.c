#include "server/router.h"

#include "server/gate.h"
#include "server/validate.h"

typedef struct {
    const char *path;
    GStrv segments;
    char *method;
    const json_t *operation;
    void (*handle)(Request *request);
} Route;

struct Router {
    json_t *document;
    GBytes *text;
    GArray *routes;
};

static void
route_clear(void *item)
{
    Route *route = item;

    g_strfreev(route->segments);
    g_free(route->method);
}

static void
add_routes(Router *router, json_t *paths, const Handler *handlers)
{
    const char *path;
    const char *method;
    json_t *operations;
    json_t *operation;

    json_object_foreach(json_object_get(router->document, "paths"), path, operations)
    {
        json_object_foreach(json_object_get(paths, path), method, operation)
        {
            const Handler *handler = handlers;

            while (handler->handle != NULL &&
                   !g_str_equal(handler->operation_id, member_text(operation, "operationId")))
                handler++;
            g_assert(handler->handle != NULL);
            g_array_append_vals(router->routes,
                                &(Route){path, g_strsplit(path, "/", -1), g_ascii_strup(method, -1),
                                         json_object_get(operations, method), handler->handle},
                                1);
        }
    }
}

Router *
router_new(const RouteSet *const *sets)
{
    Router *router = g_new(Router, 1);
    char *text;

    router->document = json_object();
    router->routes = g_array_new(FALSE, FALSE, sizeof(Route));
    g_array_set_clear_func(router->routes, route_clear);
    for (; *sets != NULL; sets++) {
        g_autoptr(json_t) part = json_loads((*sets)->openapi, JSON_REJECT_DUPLICATES, NULL);

        g_assert(part != NULL);
        json_object_update_recursive(router->document, part);
        add_routes(router, json_object_get(part, "paths"), (*sets)->handlers);
    }
    json_object_set_new(json_object_get(router->document, "info"), "version",
                        json_string(askdb_version()));
    text = dump_json(router->document);
    router->text = g_bytes_new_take(text, strlen(text));
    return router;
}

void
router_free(Router *router)
{
    g_array_unref(router->routes);
    g_bytes_unref(router->text);
    json_decref(router->document);
    g_free(router);
}

GBytes *
router_document(const Router *router)
{
    return g_bytes_ref(router->text);
}

static gboolean
fits(const Route *route, char **segments)
{
    size_t i = 0;

    for (; route->segments[i] != NULL && segments[i] != NULL; i++) {
        if (route->segments[i][0] == '{' ? segments[i][0] == '\0'
                                         : !g_str_equal(route->segments[i], segments[i]))
            return FALSE;
    }
    return route->segments[i] == NULL &&
           (segments[i] == NULL ||
            json_is_true(json_object_get(route->operation, "x-rest-of-path")));
}

static void
read_path_parameters(Request *request, const Route *route, char **segments)
{
    for (size_t i = 0; route->segments[i] != NULL; i++) {
        const char *pattern = route->segments[i];

        if (pattern[0] == '{') {
            g_autofree char *name = g_strndup(pattern + 1, strlen(pattern) - 2);
            g_autofree char *escaped =
                route->segments[i + 1] ? g_strdup(segments[i]) : g_strjoinv("/", segments + i);
            g_autofree char *plain = g_uri_unescape_string(escaped, NULL);
            g_autofree char *valid = g_utf8_make_valid(plain ? plain : escaped, -1);

            json_object_set_new(request->parameters, name, json_string(valid));
        }
    }
}

/* Replies itself when there is none. */
static const Route *
find_route(Request *request)
{
    const GArray *routes = request->server->router->routes;
    const char *method = g_str_equal(request->method, "HEAD") ? "GET" : request->method;
    g_auto(GStrv) segments = g_strsplit(request->path, "/", -1);
    g_autoptr(GString) allowed = g_string_new(NULL);

    for (guint i = 0; i < routes->len; i++) {
        const Route *route = &g_array_index(routes, Route, i);

        if (!fits(route, segments))
            continue;
        if (g_str_equal(route->method, method)) {
            read_path_parameters(request, route, segments);
            request->route = route->path;
            return route;
        }
        g_string_append_printf(allowed, "%s%s", allowed->len > 0 ? ", " : "", route->method);
    }
    if (allowed->len == 0) {
        respond_problem(request, HTTP_NOT_FOUND, "not_found", "/docs lists the routes.",
                        "there is no such route");
    } else if (!gate_answer_preflight(request, allowed->str)) {
        respond_header(request, "Allow", allowed->str);
        respond_problem(request, HTTP_METHOD_NOT_ALLOWED, "not_found", "/docs lists the routes.",
                        "this route takes only %s", allowed->str);
    }
    return NULL;
}

void
router_serve(Request *request)
{
    const Route *route = gate_check_source(request) ? find_route(request) : NULL;
    const json_t *security = route ? json_object_get(route->operation, "security") : NULL;
    const gboolean is_open = security != NULL && json_array_size(security) == 0;

    if (route != NULL && (is_open || gate_check_user(request)) &&
        validate_request(request, request->server->router->document, route->operation))
        route->handle(request);
}
