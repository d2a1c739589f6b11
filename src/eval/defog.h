/* defog.h: the notation of the gold queries in Defog's files. No I/O. */
#pragma once

#include <glib.h>

/* Whether it selects one string and no more, which is how Defog declines. */
gboolean defog_is_apology(const char *sql);
/* Adds the statements of one of Defog's cells, stopping once there are more than @limit. They stand
 * between semicolons; {a, b} is any of those columns, and {} repeats the choice. Their bytes
 * are taken from @room, and it fails when that runs out. */
gboolean defog_expand_choices(const char *cell, GPtrArray *statements, guint limit, size_t *room,
                              GError **error);
