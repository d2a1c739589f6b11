/* sites.h: the databases that cases are asked of. Each is opened for its first dialogue, and closed
 * after its last. Any thread. */
#pragma once

#include "agent/agent.h"
#include "eval/cases.h"

#include <pthread.h>

#define MAX_COMPARED_BYTES 256000000

typedef struct {
    AskdbConfig *config;
    guint place;   /* among the sites, by its first case */
    guint waiting; /* dialogues that have yet to leave */
    pthread_mutex_t lock;
    Askdb *askdb;
    /* For scoring alone: it hides no column, and takes large results. Its rows are never shown. */
    Executor *scorer;
    GError *absence; /* why it cannot be used; a lost connection is tried again */
} Site;

/* A Site for each database of the chosen cases. */
GHashTable *sites_plan(const Suite *suite, const AskdbConfig *config, const char *db_dir,
                       GError **error);
Site *sites_find(GHashTable *sites, const Dialogue *dialogue);

gboolean site_enter(Site *site, const AskdbCancel *cancel, GError **error);
/* Once for each dialogue, whether or not it entered. */
void site_leave(Site *site);
