/* Not built yet. */
#include "server/routes.h"

const RouteSet SIGN_IN_ROUTES = {"{}", (const Handler[]){{0}}};
