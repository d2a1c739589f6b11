#include "db/schema.h"

static void
column_free(void *item)
{
    Column *column = item;

    g_free(column->name);
    g_free(column->type);
    g_free(column->comment);
    g_free(column->expression);
    g_ptr_array_unref(column->enum_values);
    g_ptr_array_unref(column->samples);
    g_free(column->profile.date_shape);
    g_free(column->profile.values);
    g_free(column->profile.beginnings);
    g_free(column);
}

static void
foreign_key_free(void *item)
{
    ForeignKey *key = item;

    g_ptr_array_unref(key->columns);
    g_free(key->target_schema);
    g_free(key->target);
    g_ptr_array_unref(key->target_columns);
    g_free(key);
}

static void
table_free(void *item)
{
    Table *table = item;

    g_free(table->schema);
    g_free(table->name);
    g_free(table->comment);
    g_free(table->definition);
    g_free(table->parent_schema);
    g_free(table->parent);
    g_ptr_array_unref(table->columns);
    g_ptr_array_unref(table->foreign_keys);
    g_ptr_array_unref(table->unique_keys);
    g_free(table->coverage.data_version);
    g_free(table);
}

static void
routine_free(void *item)
{
    Routine *routine = item;

    g_free(routine->schema);
    g_free(routine->name);
    g_free(routine->body);
    g_free(routine);
}

Schema *
schema_new(const char *version)
{
    Schema *schema = g_new0(Schema, 1);

    schema->version = g_strdup(version);
    schema->tables = g_ptr_array_new_with_free_func(table_free);
    schema->unlisted = g_ptr_array_new_with_free_func(table_free);
    schema->routines = g_ptr_array_new_with_free_func(routine_free);
    schema->unread = g_ptr_array_new_with_free_func(g_free);
    atomic_init(&schema->references, 1);
    return schema;
}

Schema *
schema_ref(Schema *schema)
{
    atomic_fetch_add(&schema->references, 1);
    return schema;
}

void
schema_unref(Schema *schema)
{
    if (schema == NULL || atomic_fetch_sub(&schema->references, 1) > 1)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(schema->layouts); i++)
        g_free(schema->layouts[i]);
    if (schema->table_set != NULL)
        g_hash_table_unref(schema->table_set);
    g_free(schema->version);
    g_free(schema->time_zone);
    g_ptr_array_unref(schema->tables);
    g_ptr_array_unref(schema->unlisted);
    g_ptr_array_unref(schema->routines);
    g_ptr_array_unref(schema->unread);
    g_free(schema);
}

char *
schema_text(const char *text)
{
    return text == NULL || *text == '\0' ? NULL : g_utf8_make_valid(text, -1);
}

static Table *
add_table(GPtrArray *tables, const char *schema_name, const char *name)
{
    Table *table = g_new0(Table, 1);

    table->schema = g_utf8_make_valid(schema_name, -1);
    table->name = g_utf8_make_valid(name, -1);
    table->columns = g_ptr_array_new_with_free_func(column_free);
    table->foreign_keys = g_ptr_array_new_with_free_func(foreign_key_free);
    table->unique_keys = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    table->row_estimate = -1;
    g_ptr_array_add(tables, table);
    return table;
}

Table *
schema_add_table(Schema *schema, const char *schema_name, const char *name)
{
    return add_table(schema->tables, schema_name, name);
}

Table *
schema_add_unlisted_table(Schema *schema, const char *schema_name, const char *name)
{
    return add_table(schema->unlisted, schema_name, name);
}

Routine *
schema_add_routine(Schema *schema, const char *schema_name, const char *name)
{
    Routine *routine = g_new0(Routine, 1);

    routine->schema = g_utf8_make_valid(schema_name, -1);
    routine->name = g_utf8_make_valid(name, -1);
    g_ptr_array_add(schema->routines, routine);
    return routine;
}

Column *
table_add_column(Table *table, const char *name, const char *type)
{
    Column *column = g_new0(Column, 1);

    column->name = g_utf8_make_valid(name, -1);
    column->type = g_utf8_make_valid(type, -1);
    column->enum_values = g_ptr_array_new_with_free_func(g_free);
    column->samples = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(table->columns, column);
    return column;
}

ForeignKey *
table_add_foreign_key(Table *table, const char *target_schema, const char *target)
{
    ForeignKey *key = g_new0(ForeignKey, 1);

    key->columns = g_ptr_array_new_with_free_func(g_free);
    key->target_schema = g_utf8_make_valid(target_schema, -1);
    key->target = g_utf8_make_valid(target, -1);
    key->target_columns = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(table->foreign_keys, key);
    return key;
}

void
foreign_key_add_pair(ForeignKey *key, const char *column, const char *target_column)
{
    g_ptr_array_add(key->columns, g_utf8_make_valid(column, -1));
    g_ptr_array_add(key->target_columns, g_utf8_make_valid(target_column, -1));
}

GPtrArray *
table_add_unique_key(Table *table)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

    g_ptr_array_add(table->unique_keys, names);
    return names;
}

gboolean
table_is_view(const Table *table)
{
    return table->kind == TABLE_VIEW || table->kind == TABLE_MATERIALIZED_VIEW;
}

gboolean
table_hides_any(const Table *table, const GPtrArray *names)
{
    for (guint i = 0; i < names->len; i++) {
        const Column *column = table_find_column(table, names->pdata[i]);

        if (column != NULL && column->hidden_source != NULL)
            return TRUE;
    }
    return FALSE;
}

static guint
hash_name(const void *item)
{
    const Table *table = item;
    guint hash = g_str_hash(table->schema);

    for (const char *at = table->name; *at != '\0'; at++)
        hash = hash * 33 + ((guchar)*at | 0x20);
    return hash;
}

static gboolean
are_named_alike(const void *first, const void *second)
{
    const Table *one = first;
    const Table *other = second;

    return g_str_equal(one->schema, other->schema) &&
           g_ascii_strcasecmp(one->name, other->name) == 0;
}

static gboolean
are_named_the_same(const void *first, const void *second)
{
    const Table *one = first;
    const Table *other = second;

    return g_str_equal(one->schema, other->schema) && g_str_equal(one->name, other->name);
}

GHashTable *
table_set_new(gboolean minds_case)
{
    return g_hash_table_new(hash_name, minds_case ? are_named_the_same : are_named_alike);
}

const Table *
schema_find_table(const Schema *schema, const char *name)
{
    for (guint i = 0; i < schema->tables->len; i++) {
        const Table *table = schema->tables->pdata[i];

        if (g_ascii_strcasecmp(table->name, name) == 0)
            return table;
    }
    return NULL;
}

const Column *
table_find_column(const Table *table, const char *name)
{
    for (guint i = 0; i < table->columns->len; i++) {
        const Column *column = table->columns->pdata[i];

        if (g_ascii_strcasecmp(column->name, name) == 0)
            return column;
    }
    return NULL;
}
