/* Not built yet. */
#include "server/routes.h"

const RouteSet COMPAT_ROUTES = {"{}", (const Handler[]){{0}}};
