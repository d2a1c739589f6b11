#include "catalog/cache_schema.h"

static void
move_column(Fields *fields, Column *column)
{
    fields_text(fields, &column->name);
    fields_text(fields, &column->type);
    fields_text(fields, &column->comment);
    fields_text(fields, &column->expression);
    fields_texts(fields, column->enum_values);
    fields_flag(fields, &column->is_primary_key);
    fields_flag(fields, &column->is_outside_star);
    fields_flag(fields, &column->is_stored);
    fields_flag(fields, &column->can_sample);
}

static void
move_foreign_key(Fields *fields, ForeignKey *key)
{
    fields_texts(fields, key->columns);
    fields_text(fields, &key->target_schema);
    fields_text(fields, &key->target);
    fields_texts(fields, key->target_columns);
}

static void
move_table(Fields *fields, Table *table)
{
    guint kind = table->kind;

    fields_text(fields, &table->schema);
    fields_text(fields, &table->name);
    fields_count(fields, &kind);
    table->kind = kind;
    fields_flag(fields, &table->needs_schema);
    fields_text(fields, &table->comment);
    fields_text(fields, &table->definition);
    fields_text(fields, &table->parent_schema);
    fields_text(fields, &table->parent);
    fields_flag(fields, &table->is_in_parent);
    fields_number(fields, &table->row_estimate);
    for (guint i = 0, length = fields_length(fields, table->columns->len); i < length; i++)
        move_column(fields,
                    fields->out ? table->columns->pdata[i] : table_add_column(table, "", ""));
    for (guint i = 0, length = fields_length(fields, table->foreign_keys->len); i < length; i++)
        move_foreign_key(fields, fields->out ? table->foreign_keys->pdata[i]
                                             : table_add_foreign_key(table, "", ""));
    for (guint i = 0, length = fields_length(fields, table->unique_keys->len); i < length; i++)
        fields_texts(fields,
                     fields->out ? table->unique_keys->pdata[i] : table_add_unique_key(table));
}

static void
move_routine(Fields *fields, Routine *routine)
{
    guint body_kind = routine->body_kind;

    fields_text(fields, &routine->schema);
    fields_text(fields, &routine->name);
    fields_count(fields, &body_kind);
    routine->body_kind = body_kind;
    fields_text(fields, &routine->body);
    fields_flag(fields, &routine->is_stable);
    fields_flag(fields, &routine->is_built_in);
}

static void
move_schema(Fields *fields, Schema *schema)
{
    fields_text(fields, &schema->version);
    fields_text(fields, &schema->time_zone);
    for (guint i = 0, length = fields_length(fields, schema->tables->len); i < length; i++)
        move_table(fields,
                   fields->out ? schema->tables->pdata[i] : schema_add_table(schema, "", ""));
    for (guint i = 0, length = fields_length(fields, schema->unlisted->len); i < length; i++)
        move_table(fields, fields->out ? schema->unlisted->pdata[i]
                                       : schema_add_unlisted_table(schema, "", ""));
    for (guint i = 0, length = fields_length(fields, schema->routines->len); i < length; i++)
        move_routine(fields,
                     fields->out ? schema->routines->pdata[i] : schema_add_routine(schema, "", ""));
    fields_texts(fields, schema->unread);
}

void
schema_pack(Schema *schema, GString *packed)
{
    move_schema(&(Fields){packed}, schema);
}

Schema *
schema_unpack(const GString *packed)
{
    g_autoptr(Schema) schema = schema_new(NULL);
    Fields fields = fields_reading(packed);

    move_schema(&fields, schema);
    return fields.is_broken || fields.at != fields.end ? NULL : g_steal_pointer(&schema);
}
