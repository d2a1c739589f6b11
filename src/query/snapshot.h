/* snapshot.h: the schema as it was last read, with the guard that was built from it.
 *
 * A guard that missed a new view would let it through, so the engine is asked before every
 * statement whether the schema has changed. Any thread. */
#pragma once

#include "db/pool.h"
#include "guard/guard.h"

typedef struct {
    Schema *schema;
    Guard *guard;
    char *fingerprint;
    GPtrArray *listed; /* the scope that it was read with */
    GPtrArray *unlisted;
    guint sampled_count; /* of its tables; the sampler's to guard */
    atomic_int references;
} Snapshot;

typedef struct SnapshotCache SnapshotCache;

/* @pool and @policy outlive the cache and its snapshots. */
SnapshotCache *snapshot_cache_new(Pool *pool, const Policy *policy);
void snapshot_cache_free(SnapshotCache *cache);

/* A current one that covers every schema which @sql names. The caller owns a reference. */
Snapshot *snapshot_take(SnapshotCache *cache, const char *sql, const AskdbCancel *cancel,
                        GError **error);
void snapshot_unref(Snapshot *snapshot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Snapshot, snapshot_unref)
