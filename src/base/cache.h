/* cache.h: askdb's folder under XDG_CACHE_HOME, which holds what can be fetched again. */
#pragma once

#include "base/event.h"
#include "base/file.h"

char *cache_path(const char *name);
gboolean cache_make_folder(const char *path, GError **error);
/* Reports the failed write to @path that errno describes. Returns FALSE. */
gboolean cache_fail(const char *path, GError **error);

/* Keeps other askdb processes and threads out of the job called @name until the result
 * is closed. The wait can be cancelled. */
FILE *cache_lock(const char *name, const Caller *caller, GError **error);
