/* changes.c: how the rows of one statement differ between two runs. Their order is ignored.
 *
 * Rows that differ only in their numbers, and are the only ones with those other values, are taken
 * for one row that has changed. */
#include "record/changes.h"

#include "base/restore.h"

/* The engines add floats in no fixed order. */
#define REAL_FORMAT "%.12g"

typedef struct {
    AskdbQuery *result;
    GArray *rows; /* the indexes of those that the other side lacks */
} Side;

/* A past result went through JSON, where a long number becomes text. So both do. */
static AskdbQuery *
through_json(const AskdbQuery *result)
{
    g_autofree char *text = askdb_query_json(result);
    g_autoptr(json_t) json = json_loads(text, 0, NULL);

    return restore_result(json);
}

static char *
key_of(const AskdbQuery *result, size_t row, gboolean with_numbers)
{
    GString *key = g_string_new(NULL);

    for (size_t column = 0; column < result->columns->len; column++) {
        const Value *value = result_value(result, row, column);
        const gboolean is_label = column == 0 && result->columns->len > 1 &&
                                  value->type == ASKDB_VALUE_INTEGER &&
                                  askdb_query_row_count(result) > 1;
        char digits[G_ASCII_DTOSTR_BUF_SIZE];

        if (value_is_number(value) && !with_numbers && !is_label)
            continue;
        emit_string(key, value->type == ASKDB_VALUE_REAL
                             ? g_ascii_formatd(digits, sizeof digits, REAL_FORMAT, value->number)
                             : value->text);
    }
    return g_string_free(key, FALSE);
}

static GArray *
rows_lacking_in(const AskdbQuery *result, const AskdbQuery *other)
{
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(size_t));

    for (size_t row = 0; row < askdb_query_row_count(other); row++) {
        g_autofree char *key = key_of(other, row, TRUE);

        if (!g_hash_table_contains(counts, key))
            g_hash_table_insert(counts, g_strdup(key), g_new0(size_t, 1));
        ++*(size_t *)g_hash_table_lookup(counts, key);
    }
    for (size_t row = 0; row < askdb_query_row_count(result); row++) {
        g_autofree char *key = key_of(result, row, TRUE);
        size_t *count = g_hash_table_lookup(counts, key);

        if (count != NULL && *count > 0)
            --*count;
        else
            g_array_append_val(rows, row);
    }
    return rows;
}

gboolean
results_have_same_rows(const AskdbQuery *first, const AskdbQuery *second)
{
    g_autoptr(GArray) lacking =
        first->values->len == second->values->len ? rows_lacking_in(first, second) : NULL;

    return lacking != NULL && lacking->len == 0;
}

/* From each key to its item of side->rows, or to NULL when several rows share it. */
static GHashTable *
index_by_labels(const Side *side)
{
    GHashTable *index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < side->rows->len; i++) {
        size_t *row = &g_array_index(side->rows, size_t, i);
        char *key = key_of(side->result, *row, FALSE);

        g_hash_table_insert(index, key, g_hash_table_contains(index, key) ? NULL : row);
    }
    return index;
}

static void
add_change(AskdbQuery *changes, const char *change, const AskdbQuery *source, size_t row)
{
    result_add_text(changes, ASKDB_VALUE_TEXT, change, strlen(change));
    for (size_t column = 0; column + 1 < changes->columns->len; column++) {
        const Value *value =
            column < source->columns->len ? result_value(source, row, column) : &(Value){0};

        result_add_value(changes, value->type, value->text, value->text ? strlen(value->text) : 0,
                         value->number);
    }
}

static void
list_changes(AskdbQuery *changes, const Side *old, const Side *new)
{
    g_autoptr(GHashTable) old_rows = index_by_labels(old);
    g_autoptr(GHashTable) new_rows = index_by_labels(new);

    for (guint i = 0; i < new->rows->len; i++) {
        const size_t row = g_array_index(new->rows, size_t, i);
        g_autofree char *key = key_of(new->result, row, FALSE);
        const size_t *earlier =
            g_hash_table_lookup(new_rows, key) ? g_hash_table_lookup(old_rows, key) : NULL;

        if (earlier != NULL)
            add_change(changes, "was", old->result, *earlier);
        add_change(changes, earlier ? "now" : "added", new->result, row);
    }
    for (guint i = 0; i < old->rows->len; i++) {
        const size_t row = g_array_index(old->rows, size_t, i);
        g_autofree char *key = key_of(old->result, row, FALSE);

        if (g_hash_table_lookup(old_rows, key) == NULL ||
            g_hash_table_lookup(new_rows, key) == NULL)
            add_change(changes, "removed", old->result, row);
    }
}

static gboolean
have_same_columns(const AskdbQuery *first, const AskdbQuery *second)
{
    for (size_t i = 0; i < MIN(first->columns->len, second->columns->len); i++) {
        if (!g_str_equal(askdb_query_column_name(first, i), askdb_query_column_name(second, i)))
            return FALSE;
    }
    return first->columns->len == second->columns->len;
}

AskdbQuery *
askdb_query_changes(const AskdbQuery *before, const AskdbQuery *after)
{
    g_autoptr(AskdbQuery) old = through_json(before);
    g_autoptr(AskdbQuery) new = through_json(after);
    const gboolean is_comparable = have_same_columns(old, new);
    g_autoptr(GArray) gone = rows_lacking_in(old, new);
    g_autoptr(GArray) come = rows_lacking_in(new, old);
    AskdbQuery *changes = result_new(after->sql);

    result_add_column(changes, "change", "");
    for (size_t i = 0; i < new->columns->len; i++)
        result_add_column(changes, askdb_query_column_name(new, i),
                          askdb_query_column_type(new, i));
    /* The old rows may hold a column that is hidden now. */
    if (!is_comparable) {
        g_array_set_size(gone, 0);
        warnings_add(changes->warnings, "columns_changed",
                     "The result has other columns now, so the old rows are not shown.");
    }
    list_changes(changes, &(Side){old, gone}, &(Side){new, come});
    if (old->truncation != NULL || new->truncation != NULL)
        warnings_add(
            changes->warnings, "truncated",
            "A result was cut, so a row may seem added or removed that only moved past the cut.");
    return changes;
}
