/* folders.h: the files that a user's URL may name. */
#pragma once

#include "base/settings.h"

/* The real paths of allow_db_folders. */
GStrv folders_read(const AskdbConfig *config, GError **error);
/* The real path of a file that is under one of @folders, or anywhere for NULL, and is not one of
 * the server's own. A refusal does not tell whether the file exists. */
char *folders_judge(const AskdbConfig *config, const char *const *folders, const char *path,
                    GError **error);
/* Whether @url is a path or a sqlite: URL that leads to the file at @path. */
gboolean file_is_named_by(const char *path, const char *url);
