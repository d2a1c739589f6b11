/* routes.h: each folder's routes. */
#pragma once

#include "server/router.h"

extern const RouteSet CORE_ROUTES;
extern const RouteSet API_ROUTES;
extern const RouteSet CONNECT_ROUTES;
extern const RouteSet SIGN_IN_ROUTES;
extern const RouteSet COMPAT_ROUTES;
extern const RouteSet MCP_ROUTES;
extern const RouteSet PAGE_ROUTES;
