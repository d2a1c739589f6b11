#include "knowledge/annotate.h"

#include "knowledge/contents.h"

static void
index_name(GHashTable *index, const char *name, Table *table)
{
    g_hash_table_insert(index, g_strdup(name), table);
}

static void
index_folded(GHashTable *index, const char *name, Table *table)
{
    g_autofree char *folded = g_ascii_strdown(name, -1);

    if (!g_hash_table_contains(index, folded))
        index_name(index, folded, table);
}

GHashTable *
table_index_new(const Schema *schema)
{
    GHashTable *index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) shared = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < schema->tables->len; i++) {
        const Table *table = schema->tables->pdata[i];

        if (!g_hash_table_add(seen, table->name))
            g_hash_table_add(shared, table->name);
    }
    for (guint i = 0; i < schema->tables->len; i++) {
        Table *table = schema->tables->pdata[i];
        g_autofree char *full = g_strconcat(table->schema, ".", table->name, NULL);

        index_name(index, full, table);
        index_folded(index, full, table);
        if (!table->needs_schema || !g_hash_table_contains(shared, table->name)) {
            index_name(index, table->name, table);
            index_folded(index, table->name, table);
        }
    }
    return index;
}

static Table *
look_up(GHashTable *index, const char *name)
{
    g_autofree char *folded = g_ascii_strdown(name, -1);

    return g_hash_table_lookup(index, g_hash_table_contains(index, name) ? name : folded);
}

Table *
table_index_find(GHashTable *index, const char *name, gboolean any_schema)
{
    const char *dot = strchr(name, '.');
    Table *table = look_up(index, name);

    return table == NULL && any_schema && dot != NULL ? look_up(index, dot + 1) : table;
}

/* The catalog's own spelling of each of @names; NULL if one is unknown. More names than columns
 * must repeat, and would make comparing keys slow. */
static GPtrArray *
resolve_columns(const Table *table, char **names)
{
    g_autoptr(GPtrArray) resolved = g_ptr_array_new();

    for (; *names != NULL; names++) {
        const Column *column = table ? table_find_column(table, *names) : NULL;

        if (column == NULL || resolved->len == table->columns->len)
            return NULL;
        g_ptr_array_add(resolved, column->name);
    }
    return g_steal_pointer(&resolved);
}

static gboolean
are_same_names(GPtrArray *first, const GPtrArray *second)
{
    for (guint i = 0; i < second->len; i++) {
        if (!g_ptr_array_find_with_equal_func(first, second->pdata[i], g_str_equal, NULL))
            return FALSE;
    }
    return first->len == second->len;
}

static void
add_key(Table *table, char **names)
{
    g_autoptr(GPtrArray) key = resolve_columns(table, names);
    g_autoptr(GPtrArray) primary = g_ptr_array_new();
    GPtrArray *added;

    for (guint i = 0; i < table->columns->len; i++) {
        const Column *column = table->columns->pdata[i];

        if (column->is_primary_key)
            g_ptr_array_add(primary, column->name);
    }
    if (key == NULL || are_same_names(key, primary))
        return;
    for (guint i = 0; i < table->unique_keys->len; i++) {
        if (are_same_names(key, table->unique_keys->pdata[i]))
            return;
    }
    added = table_add_unique_key(table);
    for (guint i = 0; i < key->len; i++)
        g_ptr_array_add(added, g_strdup(key->pdata[i]));
}

static void
describe(char **comment, const char *description)
{
    if (description == NULL)
        return;
    g_free(*comment);
    *comment = g_strdup(description);
}

static void
apply_note(Table *table, const TableNote *note)
{
    describe(&table->comment, note->description);
    for (guint i = 0; i < note->columns->len; i++) {
        const ColumnNote *column_note = note->columns->pdata[i];
        Column *column = (Column *)table_find_column(table, column_note->name);

        if (column == NULL)
            continue;
        describe(&column->comment, column_note->description);
        if (column_note->values != NULL)
            g_ptr_array_set_size(column->enum_values, 0);
        for (char **value = column_note->values; value != NULL && *value != NULL; value++)
            g_ptr_array_add(column->enum_values, g_strdup(*value));
    }
    for (guint i = 0; i < note->keys->len; i++)
        add_key(table, note->keys->pdata[i]);
}

static void
apply_join(GHashTable *index, const Join *join)
{
    Table *table = table_index_find(index, join->table, join->line == 0);
    const Table *target = table_index_find(index, join->target, join->line == 0);
    g_autoptr(GPtrArray) columns = resolve_columns(table, join->columns);
    g_autoptr(GPtrArray) target_columns = resolve_columns(target, join->target_columns);
    ForeignKey *key;

    if (table == NULL || target == NULL || columns == NULL || target_columns == NULL)
        return;
    for (guint i = 0; i < table->foreign_keys->len; i++) {
        key = table->foreign_keys->pdata[i];
        if (g_ascii_strcasecmp(key->target, target->name) == 0 &&
            g_str_equal(key->target_schema, target->schema) &&
            are_same_names(key->columns, columns))
            return;
    }
    key = table_add_foreign_key(table, target->schema, target->name);
    for (guint i = 0; i < columns->len; i++)
        foreign_key_add_pair(key, columns->pdata[i], target_columns->pdata[i]);
}

void
knowledge_annotate(const Knowledge *knowledge, Schema *schema)
{
    g_autoptr(GHashTable) index = NULL;

    if (knowledge->tables->len + knowledge->joins->len == 0)
        return;
    index = table_index_new(schema);
    /* dbt's notes are last in the list, and the user's own win. */
    for (guint i = knowledge->tables->len; i-- > 0;) {
        const TableNote *note = knowledge->tables->pdata[i];
        Table *table = table_index_find(index, note->name, note->line == 0);

        if (table != NULL)
            apply_note(table, note);
    }
    for (guint i = 0; i < knowledge->joins->len; i++)
        apply_join(index, knowledge->joins->pdata[i]);
}
