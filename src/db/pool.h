/* pool.h: connections to one database, lent for a statement at a time. Any thread. */
#pragma once

#include "db/engine.h"

typedef struct Pool Pool;

/* Opens a first connection, so that a wrong @url fails here. It lends at most @most at once, and
 * lets a caller wait @patience_seconds for one. */
Pool *pool_open(const char *url, size_t most, double patience_seconds, const AskdbCancel *cancel,
                GError **error);
void pool_free(Pool *pool);

const Engine *pool_engine(const Pool *pool);
const Dialect *pool_dialect(const Pool *pool);
/* What the engine's identify() said of the first connection. */
const char *pool_identity(const Pool *pool);
/* Whether a caller would have to wait. */
gboolean pool_is_full(Pool *pool);
/* Opens a connection when no idle one is usable. A thread must not hold one while it takes another.
 */
Connection *pool_take(Pool *pool, const AskdbCancel *cancel, GError **error);
void pool_give_back(Pool *pool, Connection *connection);
/* Waits for a turn once. Until it releases that, this thread takes connections without waiting, and
 * reserves nothing else. */
gboolean pool_reserve(Pool *pool, const AskdbCancel *cancel, GError **error);
void pool_release(Pool *pool);
