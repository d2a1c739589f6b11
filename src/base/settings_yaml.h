/* settings_yaml.h: read askdb.yaml, a flat map of settings. */
#pragma once

#include "base/settings.h"

/* Fills what @config lacks. ${NAME} in `db` and `store` is read from @environment.
 * An error's message starts with the number of its line. */
gboolean settings_read_yaml(AskdbConfig *config, const GString *content, SettingSource source,
                            char **environment, GError **error);
