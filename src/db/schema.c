#include "db/schema.h"

static void
column_free(void *item)
{
    Column *column = item;

    g_free(column->name);
    g_free(column->type);
    g_ptr_array_unref(column->samples);
    g_free(column);
}

static void
foreign_key_free(void *item)
{
    ForeignKey *key = item;

    g_ptr_array_unref(key->columns);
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
    g_ptr_array_unref(table->columns);
    g_ptr_array_unref(table->foreign_keys);
    g_free(table);
}

Schema *
schema_new(const char *version)
{
    Schema *schema = g_new0(Schema, 1);

    schema->version = g_strdup(version);
    schema->tables = g_ptr_array_new_with_free_func(table_free);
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
    g_free(schema->version);
    g_ptr_array_unref(schema->tables);
    g_free(schema);
}

Table *
schema_add_table(Schema *schema, const char *schema_name, const char *name)
{
    Table *table = g_new0(Table, 1);

    table->schema = g_utf8_make_valid(schema_name, -1);
    table->name = g_utf8_make_valid(name, -1);
    table->columns = g_ptr_array_new_with_free_func(column_free);
    table->foreign_keys = g_ptr_array_new_with_free_func(foreign_key_free);
    g_ptr_array_add(schema->tables, table);
    return table;
}

Column *
table_add_column(Table *table, const char *name, const char *type)
{
    Column *column = g_new0(Column, 1);

    column->name = g_utf8_make_valid(name, -1);
    column->type = g_utf8_make_valid(type, -1);
    column->samples = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(table->columns, column);
    return column;
}

ForeignKey *
table_add_foreign_key(Table *table, const char *target)
{
    ForeignKey *key = g_new0(ForeignKey, 1);

    key->columns = g_ptr_array_new_with_free_func(g_free);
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
