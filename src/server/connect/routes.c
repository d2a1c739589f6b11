/* Not built yet. */
#include "server/routes.h"

const RouteSet CONNECT_ROUTES = {"{}", (const Handler[]){{0}}};
