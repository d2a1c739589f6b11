/* finder.h: which tables a question is about, and which others join them. Any thread. */
#pragma once

#include "base/event.h"
#include "base/settings.h"
#include "db/schema.h"

typedef struct Finder Finder;

/* Keeps its index, and a reference to the schema, until it is given another schema. So names,
 * comments, keys and hidden columns must not change in a schema that it has seen. */
Finder *finder_new(const AskdbConfig *config);
void finder_free(Finder *finder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Finder, finder_free)

/* Tables of @schema, best first: those with some evidence, at most @limit, or all when it is 0.
 * @favoured, which may be NULL, are tables that a metric or a stored value points at.
 * Fails only when cancelled. */
GPtrArray *finder_rank(Finder *finder, Schema *schema, const char *text, const GPtrArray *favoured,
                       size_t limit, const Caller *caller, GError **error);
/* The tables between @next and the nearest of @chosen on a short join path. Empty when they join
 * directly, or not at all. */
GPtrArray *finder_connect(Finder *finder, Schema *schema, const GPtrArray *chosen,
                          const Table *next);
