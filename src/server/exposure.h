/* exposure.h: whether the settings that say who can reach the server may be used.
 *
 * The working folder may be someone else's. The log names the settings on access that its files
 * gave, and a file that another account can write to gives none until the user has agreed. */
#pragma once

#include "server/server.h"

/* Before anything listens, connects or is written. */
gboolean exposure_check(const AskdbConfig *config, GError **error);
/* The names of the settings on access that came from the folder, or NULL. */
char *exposure_list_found(const AskdbConfig *config);
/* Whether only this machine's programs are meant to reach it: a name means that a proxy brings
 * others. */
gboolean exposure_is_private(const Server *server);
