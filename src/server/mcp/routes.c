/* Not built yet. */
#include "server/routes.h"

const RouteSet MCP_ROUTES = {"{}", (const Handler[]){{0}}};
