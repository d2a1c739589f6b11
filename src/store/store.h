/* store.h: askdb's own state, as one of its owners sees it. Any thread, and any number of
 * processes. Every statement is about the rows of the handle's owner. */
#pragma once

#include "store/backend.h"

typedef struct StoreLink StoreLink;

struct AskdbStore {
    StoreLink *link;
    char *owner;        /* "" for the user of the command line */
    char *trace_folder; /* where a deleted conversation's traces are; or NULL */
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(AskdbStore, askdb_store_close)

AskdbStore *store_open(const AskdbConfig *config, GError **error);
/* Another handle on the same connections, which stay open until the last is closed. */
AskdbStore *store_share(const AskdbStore *store, const char *owner);

/* Sees every write that has returned, and waits for none that has not. */
AskdbQuery *store_read(const AskdbStore *store, const Statement *statement, GError **error);
/* Runs all or none, and returns the result of the last once it is committed. */
AskdbQuery *store_write(const AskdbStore *store, const Statement *statements, size_t count,
                        GError **error);
/* The same, leaving no copy in a file of what was deleted. Gives the count of rows that the last
 * returned, or -1. */
gssize store_erase(const AskdbStore *store, const Statement *statements, size_t count,
                   GError **error);

/* The present moment in UTC, in a form that sorts. */
char *store_now(void);
