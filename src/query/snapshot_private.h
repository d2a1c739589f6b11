/* snapshot_private.h: what the snapshot's files share. */
#pragma once

#include "query/snapshot.h"

#include <pthread.h>

struct SnapshotCache {
    Pool *pool;
    const Policy *policy;
    const Knowledge *knowledge;
    gboolean keeps_profiles;
    pthread_mutex_t lock;    /* of current */
    pthread_mutex_t reading; /* so that one thread reads a changed schema for all */
    Snapshot *current;
};

/* snapshot.c */
/* With the scope of @earlier, which may be NULL. */
Snapshot *snapshot_new(const Snapshot *earlier);

/* snapshot_scope.c */
SchemaScope snapshot_scope(const Snapshot *snapshot);
/* Whether it has read every schema that @sql names. */
gboolean snapshot_covers(const SnapshotCache *cache, const Snapshot *snapshot, const char *sql);
/* Returns whether the scope grew. */
gboolean snapshot_widen_scope(const SnapshotCache *cache, Snapshot *snapshot, const char *sql);
/* For a saved one, whose schemas other rules may have chosen. */
gboolean snapshot_has_wanted_scope(const SnapshotCache *cache, Snapshot *snapshot, const char *sql);

/* snapshot_file.c */
void snapshot_save(const SnapshotCache *cache, Snapshot *snapshot, char *data_version);
/* The saved one, without a guard, or NULL. The caller checks its fingerprint. SQLite's only counts
 * changes, so another file at the same path can have the same one: @data_version tells them apart.
 */
Snapshot *snapshot_load(const SnapshotCache *cache, const char *data_version, const char *sql);
void snapshot_save_profiles(const SnapshotCache *cache, const Snapshot *snapshot);
/* From the file, or else from @earlier. Those that the rules no longer allow leave the file. */
void snapshot_load_profiles(const SnapshotCache *cache, Snapshot *snapshot,
                            const Snapshot *earlier);
