/* Not built yet. */
#include "server/routes.h"

const RouteSet PAGE_ROUTES = {"{}", (const Handler[]){{0}}};
