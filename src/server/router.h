/* router.h: from a request to its handler.
 *
 * The OpenAPI document is the table of routes, so none can be left out of it. An operation needs
 * sign-in unless its "security" is empty, and its body must fit its schema unless it has
 * "x-raw-body". A last path parameter with "x-rest-of-path" may hold slashes. */
#pragma once

#include "server/request.h"

typedef struct {
    const char *operation_id;
    void (*handle)(Request *request);
} Handler;

typedef struct {
    const char *openapi;     /* JSON with "paths" and "components", merged into the document */
    const Handler *handlers; /* ends with an empty one */
} RouteSet;

/* @sets ends with NULL. */
Router *router_new(const RouteSet *const *sets);
void router_free(Router *router);
/* The whole document, as text. */
GBytes *router_document(const Router *router);
void router_serve(Request *request);
