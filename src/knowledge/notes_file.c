/* notes_file.c: what the user's file says about tables, columns and joins. */
#include "knowledge/contents.h"
#include "knowledge/fields.h"

#define JOIN_EXAMPLE "{from: orders.customer_id, to: customers.id}"

enum {
    TABLE_NAME,
    TABLE_DESCRIPTION,
    KEY,
    COLUMNS
};
static const Shape TABLE_SHAPE = {
    "a table", "{name: orders, description: One row an order.}",
    (const char *const[]){"name table", "description comment desc definition",
                          "key primary_key unique", "columns fields", NULL}};

enum {
    COLUMN_NAME,
    COLUMN_DESCRIPTION,
    VALUES
};
static const Shape COLUMN_SHAPE = {
    "a column", "{name: status, description: Where it stands., values: [open, closed]}",
    (const char *const[]){"name column", "description comment desc definition",
                          "values enum accepted_values", NULL}};

enum {
    FROM,
    TO
};
static const Shape JOIN_SHAPE = {
    "a join", JOIN_EXAMPLE,
    (const char *const[]){"from left source", "to right target references", NULL}};

static gboolean
read_column_note(TableNote *table, const Entry *item, GError **error)
{
    const Entry *found[VALUES + 1] = {NULL};
    ColumnNote *column = table_note_add_column(table, NULL, item->line);

    if (item->kind == ENTRY_TEXT && item->name != NULL)
        found[COLUMN_DESCRIPTION] = item;
    else if (!fields_find(item, &COLUMN_SHAPE, found, error))
        return FALSE;
    return field_name(item, found[COLUMN_NAME], &COLUMN_SHAPE, &column->name, error) &&
           field_text(found[COLUMN_DESCRIPTION], MAX_TEXT_CHARACTERS, &column->description,
                      error) &&
           (entry_is_empty(found[VALUES]) || field_names(found[VALUES], &column->values, error));
}

gboolean
read_table_note(Knowledge *knowledge, const Entry *entry, GError **error)
{
    const Entry *found[COLUMNS + 1] = {NULL};
    TableNote *table = knowledge_add_table(knowledge, NULL, entry->line);
    g_autoptr(GPtrArray) columns = NULL;
    g_auto(GStrv) key = NULL;

    if (entry->kind == ENTRY_TEXT && entry->name != NULL)
        found[TABLE_DESCRIPTION] = entry;
    else if (!fields_find(entry, &TABLE_SHAPE, found, error))
        return FALSE;
    if (!field_name(entry, found[TABLE_NAME], &TABLE_SHAPE, &table->name, error) ||
        !field_text(found[TABLE_DESCRIPTION], MAX_TEXT_CHARACTERS, &table->description, error) ||
        !field_names(found[KEY], &key, error))
        return FALSE;
    if (key[0] != NULL) {
        knowledge_note_line(knowledge, key, found[KEY]);
        g_ptr_array_add(table->keys, g_steal_pointer(&key));
    }
    columns = field_items(found[COLUMNS], NULL);
    for (guint i = 0; i < columns->len; i++) {
        if (!read_column_note(table, columns->pdata[i], error))
            return FALSE;
    }
    return TRUE;
}

/* Takes the table off each of @columns. Fails unless all have the same one. */
static gboolean
take_table(GStrv columns, char **table)
{
    for (char **column = columns; *column != NULL; column++) {
        char *dot = strrchr(g_strstrip(*column), '.');

        if (dot == NULL || dot == *column || dot[1] == '\0')
            return FALSE;
        *dot = '\0';
        if (*table == NULL)
            *table = g_strdup(*column);
        if (!g_str_equal(*table, *column))
            return FALSE;
        memmove(*column, dot + 1, strlen(dot + 1) + 1);
    }
    return *table != NULL;
}

gboolean
read_join(Knowledge *knowledge, const Entry *entry, GError **error)
{
    const Entry *found[TO + 1] = {NULL};
    Join *join = knowledge_add_join(knowledge, entry->line);

    if (!fields_find(entry, &JOIN_SHAPE, found, error) ||
        !field_names(found[FROM], &join->columns, error) ||
        !field_names(found[TO], &join->target_columns, error))
        return FALSE;
    knowledge_note_line(knowledge, join->columns, found[FROM]);
    knowledge_note_line(knowledge, join->target_columns, found[TO]);
    if (!take_table(join->columns, &join->table) ||
        !take_table(join->target_columns, &join->target) ||
        g_strv_length(join->columns) != g_strv_length(join->target_columns))
        return fail_at(entry, error,
                       "Write it as in " JOIN_EXAMPLE ", or with two lists of the same length.",
                       "a join needs a table and its columns on each side");
    return TRUE;
}
