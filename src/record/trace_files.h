/* trace_files.h: where traces are, what they are called, and when they go.
 *
 * A name holds the time, and hashes of the owner and the conversation, so that finding and pruning
 * read only the folder. Files with other names are left alone. */
#pragma once

#include "base/settings.h"

char *trace_folder(const AskdbConfig *config);
char *trace_name(GDateTime *time, const char *owner, const char *conversation);
/* Paths, oldest first. A NULL @conversation means any, and a NULL @owner too. */
GPtrArray *traces_find(const char *folder, const char *owner, const char *conversation);
void traces_delete(const char *folder, const char *owner, const char *conversation);
/* Deletes those past trace_days or max_traces. */
void traces_prune(const AskdbConfig *config, const char *folder);
