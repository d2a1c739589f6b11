/* rows.h: a set of a result's rows. */
#pragma once

#include <glib.h>

typedef GArray Rows; /* of guint, ascending */

static inline guint
rows_at(const Rows *rows, guint index)
{
    return g_array_index(rows, guint, index);
}

/* Every set belongs to a @pool, and lasts as long. */
GPtrArray *rows_pool_new(void);
Rows *rows_new(GPtrArray *pool);
/* From @first up to, and without, @end. */
Rows *rows_range(GPtrArray *pool, guint first, guint end);
/* For both of these, NULL gives the other set. */
const Rows *rows_union(GPtrArray *pool, const Rows *first, const Rows *second);
const Rows *rows_common(GPtrArray *pool, const Rows *first, const Rows *second);
/* After rows were appended in another order. */
void rows_sort(Rows *rows);
gboolean rows_hold(const Rows *rows, guint row);
guint rows_count_common(const Rows *first, const Rows *second);
