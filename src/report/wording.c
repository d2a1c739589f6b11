#include "report/wording.h"

#include "base/text.h"

#define MAX_WORDED_COLUMNS 6
#define MAX_WORDED_CHARACTERS 80

gboolean
result_has_no_values(const AskdbQuery *result)
{
    if (result->truncation != NULL || askdb_query_row_count(result) > 1)
        return FALSE;
    for (guint i = 0; i < result->values->len; i++) {
        if (g_array_index(result->values, Value, i).type != ASKDB_VALUE_NULL)
            return FALSE;
    }
    return TRUE;
}

char *
word_result(const AskdbQuery *result)
{
    const size_t rows = askdb_query_row_count(result);
    const size_t columns = rows == 0 ? 0 : MIN(result->columns->len, MAX_WORDED_COLUMNS);
    GString *text;

    if (result_has_no_values(result))
        return g_strdup(rows == 0 ? "The query returned no rows: the result is empty."
                                  : "The query found no value: the result is empty (NULL).");
    text = g_string_new(NULL);
    if (rows == 1 && result->truncation == NULL)
        g_string_append(text, "The result is ");
    else
        g_string_printf(text, "%zu row%s came back%s", rows, text_plural(rows),
                        rows > 0 ? ", starting with " : "");
    for (size_t column = 0; column < columns; column++) {
        const char *value = askdb_query_value_text(result, 0, column);
        g_autofree char *name =
            text_clip_line(askdb_query_column_name(result, column), MAX_WORDED_CHARACTERS);
        g_autofree char *shown = text_clip_line(value ? value : "NULL", MAX_WORDED_CHARACTERS);

        g_string_append_printf(text, "%s%s = %s", column > 0 ? ", " : "", name, shown);
    }
    g_string_append(text, columns > 0 && columns < result->columns->len ? " and more." : ".");
    return g_string_free(text, FALSE);
}
