/* snapshot.h: the schema as it was last read, with the guard that was built from it.
 *
 * A guard that missed a new view would let it through, so the engine is asked before every
 * statement whether the schema has changed. A snapshot that threads can see never changes, and
 * outlasts the process in the catalog cache. Any thread. */
#pragma once

#include "db/pool.h"
#include "guard/guard.h"
#include "knowledge/knowledge.h"

typedef struct {
    Schema *schema;
    Guard *guard;
    char *fingerprint;
    GPtrArray *listed; /* the scope that it was read with */
    GPtrArray *unlisted;
    GString *packed; /* the schema as the engine gave it, before any rule was applied */
    atomic_int references;
} Snapshot;

typedef struct SnapshotCache SnapshotCache;

/* What it is given outlives it and its snapshots. Unless it @keeps_profiles, saved ones are
 * deleted. */
SnapshotCache *snapshot_cache_new(Pool *pool, const Policy *policy, const Knowledge *knowledge,
                                  gboolean keeps_profiles);
void snapshot_cache_free(SnapshotCache *cache);

/* A current one that covers every schema which @sql names. The caller owns a reference. */
Snapshot *snapshot_take(SnapshotCache *cache, const char *sql, const AskdbCancel *cancel,
                        GError **error);
/* The current one, unchecked; NULL before the first. */
Snapshot *snapshot_last(SnapshotCache *cache);
void snapshot_unref(Snapshot *snapshot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Snapshot, snapshot_unref)

/* One that only the caller sees, whose profiles may therefore change. */
Snapshot *snapshot_copy(const SnapshotCache *cache, const Snapshot *original);
/* Saves the profiles of @copy, and makes it current if @original still is. */
void snapshot_publish(SnapshotCache *cache, const Snapshot *original, Snapshot *copy);
/* The engine's data_version(), or NULL. */
char *snapshot_data_version(const SnapshotCache *cache, const AskdbCancel *cancel);
