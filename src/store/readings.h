/* readings.h: which meaning of a metric each user has chosen, for each database. */
#pragma once

#include "store/store.h"

gboolean readings_remember(const AskdbStore *store, const char *database, const char *metric,
                           const char *reading, GError **error);
/* NULL when there is none, and with @error when the store could not be read. */
char *readings_find(const AskdbStore *store, const char *database, const char *metric,
                    GError **error);
/* database, metric and reading. */
AskdbQuery *readings_list(const AskdbStore *store, GError **error);
/* In every database, and for every metric when @metric is NULL. Returns how many, or -1. */
gssize readings_forget(const AskdbStore *store, const char *metric, GError **error);
