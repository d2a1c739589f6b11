/* executor_private.h: what the executor's files share. */
#pragma once

#include "query/executor.h"
#include "query/snapshot.h"

#include <pthread.h>

struct Executor {
    Pool *pool;
    Policy *policy;
    Knowledge *knowledge;
    SnapshotCache *snapshots;
    QueryLimits limits;
    gboolean shows_values;
    double profile_seconds;
    pthread_mutex_t lock; /* of is_profiling */
    pthread_cond_t has_profiled;
    gboolean is_profiling;
};

/* The door itself: the guard of @snapshot, the engine, and then the mask. */
AskdbQuery *executor_run_guarded(Executor *executor, const Snapshot *snapshot, const char *sql,
                                 const QueryLimits *limits, const AskdbCancel *cancel,
                                 GError **error);
