/* on_server.h: the location of a store that is not a file. */
#pragma once

#include "base/settings.h"

/* Whether @location is a PostgreSQL URL, in a build that has that engine. */
gboolean store_is_on_server(const char *location);
/* The store's URL, which may hold a password. Never the database that is asked. */
char *store_server_location(const AskdbConfig *config, GError **error);
