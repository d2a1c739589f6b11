#include "report/rows.h"

#include <stdlib.h>

GPtrArray *
rows_pool_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
}

Rows *
rows_new(GPtrArray *pool)
{
    Rows *rows = g_array_new(FALSE, FALSE, sizeof(guint));

    g_ptr_array_add(pool, rows);
    return rows;
}

Rows *
rows_range(GPtrArray *pool, guint first, guint end)
{
    Rows *rows = rows_new(pool);

    for (guint row = first; row < end; row++)
        g_array_append_val(rows, row);
    return rows;
}

static const Rows *
merge(GPtrArray *pool, const Rows *first, const Rows *second, gboolean keeps_all)
{
    Rows *merged;

    if (first == NULL || second == NULL)
        return first ? first : second;
    merged = rows_new(pool);
    for (guint i = 0, j = 0; i < first->len || j < second->len;) {
        const guint one = i < first->len ? rows_at(first, i) : G_MAXUINT;
        const guint two = j < second->len ? rows_at(second, j) : G_MAXUINT;
        const guint row = MIN(one, two);

        if (keeps_all || one == two)
            g_array_append_val(merged, row);
        i += one == row;
        j += two == row;
    }
    return merged;
}

const Rows *
rows_union(GPtrArray *pool, const Rows *first, const Rows *second)
{
    return merge(pool, first, second, TRUE);
}

const Rows *
rows_common(GPtrArray *pool, const Rows *first, const Rows *second)
{
    return merge(pool, first, second, FALSE);
}

static int
compare_rows(const void *first, const void *second)
{
    return (*(const guint *)first > *(const guint *)second) -
           (*(const guint *)first < *(const guint *)second);
}

void
rows_sort(Rows *rows)
{
    g_array_sort(rows, compare_rows);
}

gboolean
rows_hold(const Rows *rows, guint row)
{
    return rows->len > 0 && bsearch(&row, rows->data, rows->len, sizeof row, compare_rows) != NULL;
}

guint
rows_count_common(const Rows *first, const Rows *second)
{
    const Rows *fewer = first->len < second->len ? first : second;
    guint count = 0;

    for (guint i = 0; i < fewer->len; i++)
        count += (guint)rows_hold(fewer == first ? second : first, rows_at(fewer, i));
    return count;
}
