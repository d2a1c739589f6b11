/* profiler.h: decide which tables to profile, and how deeply, in the time that there is.
 *
 * Every table gets a shallow read before any gets a deep one, and old profiles come last. No read
 * goes past a fixed number of rows. Each table records how far it came, so the next run goes on
 * from there. */
#pragma once

#include "base/event.h"
#include "db/engine.h"

typedef struct {
    Schema *schema; /* which no other thread sees yet */
    const Dialect *dialect;
    const char *data_version; /* the engine's, or NULL */
    double seconds;
    const Caller *caller;
    AskdbQuery *(*run)(void *data, const char *sql, const QueryLimits *limits,
                       const AskdbCancel *cancel, GError **error);
    void *data;
} Profiler;

gboolean profiler_has_work(const Schema *schema, const char *data_version);
/* Fails only when it is cancelled or loses the database. */
gboolean profiler_run(const Profiler *profiler, GError **error);
