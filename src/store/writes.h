/* writes.h: the writes that arrive during one transaction share the next, and so its cost. No
 * write waits for company, and there is no thread: one of the callers does the work. */
#pragma once

#include "store/backend.h"

typedef struct Writes Writes;

/* Commits all of @writes or none. ERROR_CONNECTION says that no write is to blame. */
typedef gboolean (*Commit)(void *data, Write *const *writes, size_t count, GError **error);

Writes *writes_new(Commit commit, void *data);
void writes_free(Writes *writes);
/* Returns once it is committed, with the result of the last statement. */
AskdbQuery *writes_run(Writes *writes, const Statement *statements, size_t count, GError **error);
