/* The form is CREATE TABLE, a column a line, without what does not help to write a
 * query. Small models read it better than any denser form that was tried. */
#include "catalog/layout.h"

#include "base/text.h"

#include <math.h>

#define MAX_COMMENT_CHARACTERS 200
#define MAX_ENUM_VALUES 30
/* Below this, a table's size should change no query. */
#define LARGE_TABLE_ROWS 100000

typedef struct {
    GString *text;
    GHashTable *listed; /* the tables that keys may point at */
    const Dialect *dialect;
    Detail detail;
} Layout;

static void
append_qualified(GString *text, const Dialect *dialect, const char *schema, const char *name)
{
    if (schema != NULL) {
        sql_append_name(text, dialect, schema);
        g_string_append_c(text, '.');
    }
    sql_append_name(text, dialect, name);
}

void
append_table_name(GString *text, const Dialect *dialect, const Table *table)
{
    append_qualified(text, dialect, table->needs_schema ? table->schema : NULL, table->name);
}

static void
append_names(const Layout *layout, const GPtrArray *names)
{
    for (guint i = 0; i < names->len; i++)
        sql_append_name(g_string_append(layout->text, i > 0 ? ", " : "("), layout->dialect,
                        names->pdata[i]);
    g_string_append_c(layout->text, ')');
}

/* NULL unless the key joins visible columns of a listed table. */
static const Table *
find_target(const Layout *layout, const Table *table, const ForeignKey *key)
{
    const Table *target =
        g_hash_table_lookup(layout->listed, &(Table){key->target_schema, key->target});

    return target && !table_hides_any(table, key->columns) &&
                   !table_hides_any(target, key->target_columns)
               ? target
               : NULL;
}

static void
append_reference(const Layout *layout, const Table *target, const ForeignKey *key)
{
    append_table_name(g_string_append(layout->text, " REFERENCES "), layout->dialect, target);
    append_names(layout, key->target_columns);
}

static void
append_column(const Layout *layout, const Table *table, const Column *column)
{
    g_autofree char *type = text_clip_line(column->type, 40);

    /* How long a text may be says nothing about the data, and an enum's values follow. */
    if (text_contains_ignoring_case(type, "CHAR") || column->enum_values->len > 0)
        type[strcspn(type, "(")] = '\0';
    sql_append_name(layout->text, layout->dialect, column->name);
    if (*type != '\0')
        g_string_append_printf(layout->text, " %s", type);
    for (guint i = 0; i < table->foreign_keys->len; i++) {
        const ForeignKey *key = table->foreign_keys->pdata[i];
        const Table *target =
            key->columns->len == 1 && g_ascii_strcasecmp(key->columns->pdata[0], column->name) == 0
                ? find_target(layout, table, key)
                : NULL;

        if (target != NULL)
            append_reference(layout, target, key);
    }
}

static void
append_comment(const Layout *layout, const char *comment)
{
    g_autofree char *line = comment ? text_clip_line(comment, MAX_COMMENT_CHARACTERS) : NULL;

    if (line != NULL)
        g_string_append_printf(layout->text, " -- %s", line);
}

static void
append_notes(const Layout *layout, const Column *column)
{
    const gboolean is_enum = column->enum_values->len > 0;
    const GPtrArray *values = is_enum ? column->enum_values : column->samples;

    append_comment(layout, column->comment);
    for (guint i = 0;
         (is_enum || layout->detail == DETAIL_SAMPLES) && i < MIN(values->len, MAX_ENUM_VALUES);
         i++) {
        g_autofree char *value = text_clip_line(values->pdata[i], MAX_COMMENT_CHARACTERS);

        g_string_append(layout->text, i > 0 ? ", " : is_enum ? " -- one of " : " -- ");
        sql_append_string(layout->text, layout->dialect, value);
    }
    g_string_append(layout->text, is_enum && values->len > MAX_ENUM_VALUES ? " and more" : "");
}

/* A model would otherwise add the two up, or take the part for the whole. */
static void
append_parent(const Layout *layout, const Table *table)
{
    const Table wanted = {.schema = table->parent_schema, .name = table->parent};
    const Table *parent =
        table->is_in_parent && table->parent ? g_hash_table_lookup(layout->listed, &wanted) : NULL;

    if (parent != NULL)
        append_table_name(g_string_append(layout->text, " -- its rows are also in "),
                          layout->dialect, parent);
}

static void
append_heading(const Layout *layout, const Table *table)
{
    g_string_append(layout->text, table_is_view(table) ? "CREATE VIEW " : "CREATE TABLE ");
    append_table_name(layout->text, layout->dialect, table);
    g_string_append(layout->text, " (");
    if (layout->detail == DETAIL_NAMES)
        return;
    append_comment(layout, table->comment);
    append_parent(layout, table);
    /* Rounded, so that the prompt stays the same while the table grows. */
    if (table->row_estimate >= LARGE_TABLE_ROWS)
        g_string_append_printf(layout->text, " -- over %.0f rows",
                               pow(10, floor(log10((double)table->row_estimate))));
}

static void
append_long_keys(const Layout *layout, const Table *table, const GPtrArray *primary)
{
    if (primary->len > 1 && !table_hides_any(table, primary)) {
        g_string_append(layout->text, "\n  PRIMARY KEY ");
        append_names(layout, primary);
    }
    for (guint i = 0; i < table->foreign_keys->len; i++) {
        const ForeignKey *key = table->foreign_keys->pdata[i];
        const Table *target = key->columns->len > 1 ? find_target(layout, table, key) : NULL;

        if (target != NULL) {
            g_string_append(layout->text, "\n  FOREIGN KEY ");
            append_names(layout, key->columns);
            append_reference(layout, target, key);
        }
    }
}

static void
append_table(const Layout *layout, const Table *table)
{
    g_autoptr(GPtrArray) primary = g_ptr_array_new();

    for (guint i = 0; i < table->columns->len; i++) {
        const Column *column = table->columns->pdata[i];

        if (column->is_primary_key)
            g_ptr_array_add(primary, column->name);
    }
    append_heading(layout, table);
    for (guint i = 0; i < table->columns->len; i++) {
        const Column *column = table->columns->pdata[i];

        if (column->hidden_source != NULL)
            continue;
        g_string_append(layout->text, "\n  ");
        append_column(layout, table, column);
        g_string_append(layout->text,
                        column->is_primary_key && primary->len == 1 ? " PRIMARY KEY," : ",");
        if (layout->detail > DETAIL_NAMES)
            append_notes(layout, column);
    }
    append_long_keys(layout, table, primary);
    g_string_append(layout->text, "\n);\n");
}

/* Kept, since a choice among many tables lays them out a few at a time. */
static GHashTable *
listed_tables(const Schema *schema, const Dialect *dialect)
{
    GHashTable *kept = schema->table_set;
    GHashTable *listed;

    if (kept != NULL)
        return kept;
    listed = table_set_new(dialect->rules->names_keep_case);
    for (guint i = 0; i < schema->tables->len; i++)
        g_hash_table_add(listed, schema->tables->pdata[i]);
    if (atomic_compare_exchange_strong(&((Schema *)schema)->table_set, &kept, listed))
        return listed;
    g_hash_table_unref(listed);
    return kept;
}

char *
layout_tables(const Schema *schema, const GPtrArray *tables, const Dialect *dialect, Detail detail)
{
    const Layout layout = {g_string_new(NULL), listed_tables(schema, dialect), dialect, detail};

    for (guint i = 0; i < tables->len; i++)
        append_table(&layout, tables->pdata[i]);
    return g_strchomp(g_string_free(layout.text, FALSE));
}

char *
layout_schema(const Schema *schema, const Dialect *dialect, Detail detail)
{
    _Atomic(char *) *kept = &((Schema *)schema)->layouts[detail];

    G_STATIC_ASSERT(DETAIL_SAMPLES + 1 == G_N_ELEMENTS(schema->layouts));
    if (*kept == NULL) {
        char *layout = layout_tables(schema, schema->tables, dialect, detail);
        char *none = NULL;

        if (!atomic_compare_exchange_strong(kept, &none, layout))
            g_free(layout);
    }
    return g_strdup(*kept);
}

GPtrArray *
layout_find_referrers(const Schema *schema, const Table *target, const Dialect *dialect)
{
    g_autoptr(GHashTable) listed = table_set_new(dialect->rules->names_keep_case);
    const Layout layout = {NULL, listed, dialect};
    GPtrArray *referrers = g_ptr_array_new();

    g_hash_table_add(listed, (Table *)target);
    for (guint i = 0; i < schema->tables->len; i++) {
        Table *table = schema->tables->pdata[i];
        gboolean refers = FALSE;

        for (guint j = 0; j < table->foreign_keys->len && !refers; j++)
            refers = find_target(&layout, table, table->foreign_keys->pdata[j]) != NULL;
        if (refers && table != target)
            g_ptr_array_add(referrers, table);
    }
    return referrers;
}
