#include "catalog/joins.h"

#include "catalog/words.h"
#include "sql/names.h"

/* The last word of a column that refers to a table, and first words that say a table's kind. */
#define KEY_WORDS "id key code"
#define KIND_WORDS "dim fact fct t tb tbl"
#define MIN_HUB_JOINS 20

struct Joins {
    const Schema *schema;
    GHashTable *places;    /* Table to its place */
    GPtrArray *neighbours; /* of GArray, by place */
};

static void
link_tables(Joins *joins, guint first, guint second)
{
    GArray *of_first = joins->neighbours->pdata[first];
    GArray *of_second = joins->neighbours->pdata[second];
    /* Searching the shorter list keeps a table that all others refer to from costing n². */
    const GArray *shorter = of_first->len < of_second->len ? of_first : of_second;

    for (guint i = 0; i < shorter->len; i++) {
        if (g_array_index(shorter, guint, i) == (shorter == of_first ? second : first))
            return;
    }
    g_array_append_val(of_first, second);
    g_array_append_val(of_second, first);
}

static void
link_declared_keys(Joins *joins)
{
    const GPtrArray *tables = joins->schema->tables;
    g_autoptr(GHashTable) exact = table_set_new(TRUE);
    g_autoptr(GHashTable) loose = table_set_new(FALSE);

    for (guint i = 0; i < tables->len; i++) {
        g_hash_table_add(exact, tables->pdata[i]);
        g_hash_table_add(loose, tables->pdata[i]);
    }
    for (guint i = 0; i < tables->len; i++) {
        const Table *table = tables->pdata[i];

        for (guint k = 0; k < table->foreign_keys->len; k++) {
            const ForeignKey *key = table->foreign_keys->pdata[k];
            const Table named = {key->target_schema, key->target};
            const Table *target = g_hash_table_lookup(exact, &named);
            guint place;

            if (target == NULL)
                target = g_hash_table_lookup(loose, &named);
            if (target != table && joins_find_place(joins, target, &place) &&
                !table_hides_any(table, key->columns) &&
                !table_hides_any(target, key->target_columns))
                link_tables(joins, i, place);
        }
    }
}

/* The same for "order_items" and "OrderItem". Words from @first up to @end. */
static char *
spell_subject(const Table *table, const GPtrArray *words, guint first, guint end)
{
    GString *subject = g_string_append_c(g_string_new(table->schema), '.');

    for (guint i = first; i < end; i++) {
        g_autofree char *root = words_root(words->pdata[i]);

        g_string_append_c(g_string_append(subject, root), ' ');
    }
    return g_string_free(subject, FALSE);
}

/* Of two tables with one subject, the one that is not prefixed wins, and then the first. */
static GHashTable *
list_subjects(const GPtrArray *tables)
{
    GHashTable *subjects = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = tables->len; i-- > 0;) {
        Table *table = tables->pdata[i];
        g_autoptr(GPtrArray) words = words_split(table->name);

        g_hash_table_insert(subjects, spell_subject(table, words, 0, words->len), table);
        if (words->len > 1 && list_has(KIND_WORDS, words->pdata[0])) {
            g_autofree char *bare = spell_subject(table, words, 1, words->len);

            if (!g_hash_table_contains(subjects, bare))
                g_hash_table_insert(subjects, g_steal_pointer(&bare), table);
        }
    }
    return subjects;
}

/* billing_address_id names billing_addresses if there is such a table, or else addresses. */
static const Table *
find_named_table(GHashTable *subjects, const Table *table, const Column *column)
{
    g_autoptr(GPtrArray) words = words_split(column->name);
    const Table *named = NULL;

    if (words->len < 2 || !list_has(KEY_WORDS, words->pdata[words->len - 1]))
        return NULL;
    for (guint first = 0; named == NULL && first < words->len - 1; first++) {
        g_autofree char *subject = spell_subject(table, words, first, words->len - 1);

        named = g_hash_table_lookup(subjects, subject);
    }
    return named;
}

static gboolean
has_declared_key(const Table *table, const Column *column)
{
    for (guint i = 0; i < table->foreign_keys->len; i++) {
        const ForeignKey *key = table->foreign_keys->pdata[i];

        if (g_ptr_array_find_with_equal_func(key->columns, column->name, g_str_equal, NULL))
            return TRUE;
    }
    return FALSE;
}

/* Warehouses and views declare no keys. */
static void
link_named_tables(Joins *joins)
{
    const GPtrArray *tables = joins->schema->tables;
    g_autoptr(GHashTable) subjects = list_subjects(tables);

    for (guint i = 0; i < tables->len; i++) {
        const Table *table = tables->pdata[i];

        for (guint c = 0; c < table->columns->len; c++) {
            const Column *column = table->columns->pdata[c];
            const Table *named =
                column->hidden_source ? NULL : find_named_table(subjects, table, column);
            guint place;

            if (named != table && joins_find_place(joins, named, &place) &&
                !has_declared_key(table, column))
                link_tables(joins, i, place);
        }
    }
}

Joins *
joins_new(const Schema *schema)
{
    Joins *joins = g_new(Joins, 1);

    *joins = (Joins){schema, g_hash_table_new(NULL, NULL),
                     g_ptr_array_new_full(schema->tables->len, (GDestroyNotify)g_array_unref)};
    for (guint i = 0; i < schema->tables->len; i++) {
        g_hash_table_insert(joins->places, schema->tables->pdata[i], &schema->tables->pdata[i]);
        g_ptr_array_add(joins->neighbours, g_array_new(FALSE, FALSE, sizeof(guint)));
    }
    link_declared_keys(joins);
    link_named_tables(joins);
    return joins;
}

void
joins_free(Joins *joins)
{
    g_hash_table_unref(joins->places);
    g_ptr_array_unref(joins->neighbours);
    g_free(joins);
}

gboolean
joins_find_place(const Joins *joins, const Table *table, guint *place)
{
    void **slot = g_hash_table_lookup(joins->places, table);

    if (slot != NULL)
        *place = (guint)(slot - joins->schema->tables->pdata);
    return slot != NULL;
}

const GArray *
joins_neighbours(const Joins *joins, guint place)
{
    return joins->neighbours->pdata[place];
}

/* The best way found so far from a table to the chosen ones. */
typedef struct {
    guint steps; /* 1 for a chosen table, 0 for one not reached */
    guint toward;
    /* The joins that the tables on the way have. Of two paths of one length, the one through a
     * table that everything refers to, such as users, is the less likely to be meant. */
    guint crowding;
} Way;

static void
extend_ways(const Joins *joins, Way *ways, guint from, GArray *queue)
{
    const GArray *neighbours = joins_neighbours(joins, from);
    const Way longer = {ways[from].steps + 1, from,
                        ways[from].steps > 1 ? ways[from].crowding + neighbours->len : 0};

    for (guint i = 0; i < neighbours->len; i++) {
        const guint place = g_array_index(neighbours, guint, i);

        if (ways[place].steps == 0)
            g_array_append_val(queue, place);
        if (ways[place].steps == 0 ||
            (ways[place].steps == longer.steps && ways[place].crowding > longer.crowding))
            ways[place] = longer;
    }
}

/* Such as tenants: it puts every table two steps from every other, and relates none of them. */
static gboolean
is_hub(const Joins *joins, guint place)
{
    return joins_neighbours(joins, place)->len > MAX(MIN_HUB_JOINS, joins->neighbours->len / 2);
}

/* One for each table. */
static Way *
find_ways(const Joins *joins, const GPtrArray *chosen, gboolean may_cross_hubs)
{
    Way *ways = g_new0(Way, joins->neighbours->len);
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(guint));
    guint place;

    for (guint i = 0; i < chosen->len; i++) {
        if (joins_find_place(joins, chosen->pdata[i], &place)) {
            ways[place].steps = 1;
            g_array_append_val(queue, place);
        }
    }
    for (guint i = 0; i < queue->len; i++) {
        place = g_array_index(queue, guint, i);
        if (ways[place].steps <= MAX_BRIDGE_TABLES + 1 && (may_cross_hubs || !is_hub(joins, place)))
            extend_ways(joins, ways, place, queue);
    }
    return ways;
}

GPtrArray *
joins_bridge(const Joins *joins, const GPtrArray *chosen, const Table *next)
{
    g_autofree Way *ways = NULL;
    GPtrArray *bridges = g_ptr_array_new();
    guint place;

    if (!joins_find_place(joins, next, &place))
        return bridges;
    ways = find_ways(joins, chosen, FALSE);
    if (ways[place].steps == 0) {
        g_free(ways);
        ways = find_ways(joins, chosen, TRUE);
    }
    for (; ways[place].steps > 2; place = ways[place].toward)
        g_ptr_array_add(bridges, joins->schema->tables->pdata[ways[place].toward]);
    return bridges;
}
