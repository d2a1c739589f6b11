#include "catalog/cache_profiles.h"

#include "catalog/cache_fields.h"
#include "catalog/profile.h"

/* Names the table, and the columns that are profiled. */
static char *
outline(const Table *table, const GPtrArray *columns)
{
    GString *text = g_string_new(table->schema);

    g_string_append(g_string_append_c(text, '\n'), table->name);
    for (guint i = 0; i < columns->len; i++) {
        const Column *column = columns->pdata[i];

        g_string_append(g_string_append_c(text, '\n'), column->name);
        g_string_append(g_string_append_c(text, '\t'), column->type);
    }
    return g_string_free(text, FALSE);
}

static void
move_profiles(Fields *fields, Coverage *coverage, const GPtrArray *columns)
{
    fields_number(fields, &coverage->read_at);
    fields_text(fields, &coverage->data_version);
    fields_count(fields, &coverage->depth);
    fields_flag(fields, &coverage->has_more);
    fields_flag(fields, &coverage->has_failed);
    for (guint i = 0; i < columns->len; i++) {
        Column *column = columns->pdata[i];
        Profile *profile = &column->profile;

        fields_texts(fields, column->samples);
        fields_count(fields, &profile->rows);
        fields_count(fields, &profile->nulls);
        fields_count(fields, &profile->texts);
        fields_count(fields, &profile->numbers);
        fields_text(fields, &profile->date_shape);
        fields_block(fields, &profile->values, &profile->value_count);
        fields_flag(fields, &profile->is_complete);
    }
}

/* A table's record is its outline, then the size of the rest, by which it can be skipped. */
static void
pack_table(Table *table, GString *packed)
{
    g_autoptr(GPtrArray) columns = profile_columns(table);
    g_autofree char *key = outline(table, columns);
    g_autoptr(GString) rest = g_string_new(NULL);

    move_profiles(&(Fields){rest}, &table->coverage, columns);
    fields_text(&(Fields){packed}, &key);
    fields_length(&(Fields){packed}, (guint)rest->len);
    g_string_append_len(packed, rest->str, (gssize)rest->len);
}

GString *
profiles_pack(const Schema *schema)
{
    GString *packed = g_string_new(NULL);

    for (guint i = 0; i < schema->tables->len; i++) {
        Table *table = schema->tables->pdata[i];

        if (table->coverage.read_at != 0)
            pack_table(table, packed);
    }
    return packed;
}

/* From each outline to Fields that read the rest of its record. */
static GHashTable *
index_records(const GString *packed)
{
    GHashTable *records = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

    for (Fields fields = fields_reading(packed); fields.at < fields.end;) {
        char *key = NULL;
        guint bytes;

        fields_text(&fields, &key);
        bytes = fields_length(&fields, 0);
        if (key != NULL)
            g_hash_table_insert(
                records, key,
                g_memdup2(&(Fields){NULL, fields.at, fields.at + bytes}, sizeof fields));
        fields.at += bytes;
    }
    return records;
}

gboolean
profiles_unpack(Schema *schema, const GString *packed)
{
    g_autoptr(GHashTable) records = index_records(packed);

    for (guint i = 0; i < schema->tables->len && g_hash_table_size(records) > 0; i++) {
        Table *table = schema->tables->pdata[i];
        g_autoptr(GPtrArray) columns = profile_columns(table);
        g_autofree char *key = outline(table, columns);
        Fields *record = g_hash_table_lookup(records, key);

        if (record != NULL)
            move_profiles(record, &table->coverage, columns);
        g_hash_table_remove(records, key);
    }
    return g_hash_table_size(records) == 0;
}
