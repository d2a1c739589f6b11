/* location.h: where askdb's own state is, and what a database is called in it. */
#pragma once

#include "base/settings.h"

#define STORE_IN_MEMORY ":memory:"

/* @name under askdb's folder of XDG_STATE_HOME. */
char *state_path(const char *name);
gboolean store_is_off(const AskdbConfig *config);
/* A file's absolute path, or STORE_IN_MEMORY. Never the database that is asked. */
char *store_location(const AskdbConfig *config, GError **error);
/* The same for every spelling of @url, and without its user, password and options. */
char *database_name(const char *url);
