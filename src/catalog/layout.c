/* The form is CREATE TABLE, a column a line, without what does not help to write a
 * query. Small models read it better than any denser form that was tried. */
#include "catalog/layout.h"

#include "base/text.h"

static void
append_names(GString *text, const Dialect *dialect, const GPtrArray *names)
{
    g_string_append_c(text, '(');
    for (guint i = 0; i < names->len; i++) {
        g_string_append(text, i > 0 ? ", " : "");
        sql_append_name(text, dialect, names->pdata[i]);
    }
    g_string_append_c(text, ')');
}

static void
append_reference(GString *text, const Dialect *dialect, const ForeignKey *key)
{
    g_string_append(text, " REFERENCES ");
    sql_append_name(text, dialect, key->target);
    append_names(text, dialect, key->target_columns);
}

static void
append_column(GString *text, const Dialect *dialect, const Table *table, const Column *column)
{
    g_autofree char *type = text_clip_line(column->type, 40);

    /* How long a text may be says nothing about the data. */
    if (text_contains_ignoring_case(type, "CHAR"))
        type[strcspn(type, "(")] = '\0';
    sql_append_name(text, dialect, column->name);
    if (*type != '\0')
        g_string_append_printf(text, " %s", type);
    for (guint i = 0; i < table->foreign_keys->len; i++) {
        const ForeignKey *key = table->foreign_keys->pdata[i];

        if (key->columns->len == 1 && g_ascii_strcasecmp(key->columns->pdata[0], column->name) == 0)
            append_reference(text, dialect, key);
    }
}

static void
append_samples(GString *text, const Dialect *dialect, const Column *column)
{
    for (guint i = 0; i < column->samples->len; i++) {
        g_string_append(text, i > 0 ? ", " : " -- ");
        sql_append_string(text, dialect, column->samples->pdata[i]);
    }
}

static void
append_table(GString *text, const Dialect *dialect, const Table *table, gboolean has_samples)
{
    g_autoptr(GPtrArray) primary = g_ptr_array_new();

    for (guint i = 0; i < table->columns->len; i++) {
        const Column *column = table->columns->pdata[i];

        if (column->is_primary_key)
            g_ptr_array_add(primary, column->name);
    }
    g_string_append(text, table_is_view(table) ? "CREATE VIEW " : "CREATE TABLE ");
    sql_append_name(text, dialect, table->name);
    g_string_append(text, " (");
    for (guint i = 0; i < table->columns->len; i++) {
        const Column *column = table->columns->pdata[i];

        append_column(g_string_append(text, "\n  "), dialect, table, column);
        g_string_append(text, column->is_primary_key && primary->len == 1 ? " PRIMARY KEY," : ",");
        if (has_samples)
            append_samples(text, dialect, column);
    }
    if (primary->len > 1)
        append_names(g_string_append(text, "\n  PRIMARY KEY "), dialect, primary);
    for (guint i = 0; i < table->foreign_keys->len; i++) {
        const ForeignKey *key = table->foreign_keys->pdata[i];

        if (key->columns->len > 1) {
            append_names(g_string_append(text, "\n  FOREIGN KEY "), dialect, key->columns);
            append_reference(text, dialect, key);
        }
    }
    g_string_append(text, "\n);\n");
}

char *
layout_schema(const Schema *schema, const Dialect *dialect, gboolean has_samples)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < schema->tables->len; i++)
        append_table(text, dialect, schema->tables->pdata[i], has_samples);
    return g_strchomp(g_string_free(text, FALSE));
}
