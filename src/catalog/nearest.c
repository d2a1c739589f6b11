#include "catalog/nearest.h"

#include "base/text.h"

/* Shorter names are part of too many others to mean anything. */
#define MIN_PART_BYTES 3
#define PART_DISTANCE 2

static guint
distance_between(const char *wrong, const char *real)
{
    const guint edits = name_distance(wrong, real);
    const gboolean is_part =
        MIN(strlen(wrong), strlen(real)) >= MIN_PART_BYTES &&
        (text_contains_ignoring_case(wrong, real) || text_contains_ignoring_case(real, wrong));

    return is_part ? MIN(edits, PART_DISTANCE) : edits;
}

static void
offer(Nearest *nearest, Candidate candidate)
{
    size_t place = nearest->count;

    for (; place > 0 && nearest->best[place - 1].distance > candidate.distance; place--) {
        if (place < MAX_NEAREST)
            nearest->best[place] = nearest->best[place - 1];
    }
    if (place < MAX_NEAREST)
        nearest->best[place] = candidate;
    nearest->count = MIN(nearest->count + 1, MAX_NEAREST);
}

Nearest
nearest_tables(const Schema *schema, const char *name)
{
    Nearest nearest = {0};

    for (guint i = 0; i < schema->tables->len; i++) {
        const Table *table = schema->tables->pdata[i];

        offer(&nearest, (Candidate){table, NULL, distance_between(name, table->name)});
    }
    return nearest;
}

Nearest
nearest_columns(const Schema *schema, const char *name, GPtrArray *preferred)
{
    Nearest nearest = {0};

    for (guint i = 0; i < schema->tables->len; i++) {
        const Table *table = schema->tables->pdata[i];
        const guint penalty = g_ptr_array_find(preferred, table, NULL) ? 0 : 1;

        for (guint j = 0; j < table->columns->len; j++) {
            const Column *column = table->columns->pdata[j];
            /* "product_name" is how a model remembers products.name. */
            g_autofree char *joined = g_strconcat(table->name, column->name, NULL);
            const guint alone = distance_between(name, column->name);
            const guint together = name_distance(name, joined);

            if (column->hidden_source == NULL)
                offer(&nearest, (Candidate){table, column, MIN(alone, together) * 2 + penalty});
        }
    }
    return nearest;
}
