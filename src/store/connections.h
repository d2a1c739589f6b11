/* connections.h: a few connections to where askdb keeps its state, lent to one thread at a time.
 * One that has broken is replaced, so an outage ends by itself. */
#pragma once

#include "base/error.h"

typedef struct Connections Connections;

typedef struct {
    const char *title; /* for errors, as in "the store" */
    size_t most;
    void *(*open)(const void *place, GError **error);
    gboolean (*is_usable)(void *connection); /* optional */
    void (*close)(void *connection);
} ConnectionKind;

/* @place must outlive it. @first is a connection that is open already, or NULL. */
Connections *connections_new(ConnectionKind kind, const void *place, void *first);
void connections_free(Connections *connections);
/* Fails with a temporary error if none comes free in time. One that @is_urgent does not wait, and
 * may be one more than the most. */
void *connections_borrow(Connections *connections, gboolean is_urgent, GError **error);
void connections_return(Connections *connections, void *connection);
