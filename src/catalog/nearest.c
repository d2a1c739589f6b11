#include "catalog/nearest.h"

#include "base/text.h"

/* Shorter names are part of too many others to mean anything. */
#define MIN_PART_BYTES 3
#define PART_DISTANCE 2
#define QUOTES "\"`'[]"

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

/* How well @given spells @name: 0 for not at all, and more for better. */
static guint
rate_spelling(const char *given, const char *name)
{
    g_autofree char *bare = NULL;
    size_t length = 0;

    if (g_ascii_strcasecmp(given, name) == 0)
        return g_str_equal(given, name) ? 4 : 2;
    if (strpbrk(given, QUOTES) == NULL)
        return 0;
    bare = g_strdup(given);
    for (const char *at = given; *at != '\0'; at++) {
        if (strchr(QUOTES, *at) == NULL)
            bare[length++] = *at;
    }
    bare[length] = '\0';
    return g_str_equal(bare, name) ? 3 : g_ascii_strcasecmp(bare, name) == 0;
}

GPtrArray *
tables_named(const Schema *schema, const char *name)
{
    GPtrArray *tables = g_ptr_array_new();
    guint best = 2;

    for (guint i = 0; i < schema->tables->len; i++) {
        Table *table = schema->tables->pdata[i];
        g_autofree char *qualified = g_strconcat(table->schema, ".", table->name, NULL);
        const guint alone = rate_spelling(name, table->name);
        const guint with_schema = rate_spelling(name, qualified);
        /* A bare name means first what it would mean to the engine. */
        const guint rating = 2 * MAX(alone, with_schema) + !table->needs_schema;

        if (rating > best)
            g_ptr_array_set_size(tables, 0);
        best = MAX(best, rating);
        if (rating == best)
            g_ptr_array_add(tables, table);
    }
    return tables;
}

const Column *
column_named(const Table *table, const char *name)
{
    const Column *found = NULL;
    guint best = 0;

    for (guint i = 0; i < table->columns->len; i++) {
        const Column *column = table->columns->pdata[i];
        const guint rating = column->hidden_source ? 0 : rate_spelling(name, column->name);

        found = rating > best ? column : found;
        best = MAX(best, rating);
    }
    return found;
}
