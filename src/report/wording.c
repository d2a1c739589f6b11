#include "report/wording.h"

#include "base/text.h"

#include <float.h>
#include <math.h>

#define SIGNIFICANT_DIGITS 11
#define MIN_DECIMALS 2
#define MAX_WORDED_COLUMNS 6
#define MAX_WORDED_CHARACTERS 80

void
word_real(GString *text, double number)
{
    const int magnitude = number != 0 && isfinite(number) ? (int)floor(log10(fabs(number))) : 0;
    g_autofree char *format =
        g_strdup_printf("%%.%df", MAX(SIGNIFICANT_DIGITS - 1 - magnitude, MIN_DECIMALS));
    char digits[2 * DBL_MAX_10_EXP];
    char *end;

    g_ascii_formatd(digits, sizeof digits, format, number);
    for (end = digits + strlen(digits); end[-1] == '0';)
        end--;
    g_string_append_len(text, digits, end - digits - (end[-1] == '.'));
}

gboolean
result_has_no_values(const AskdbQuery *result)
{
    if (askdb_query_row_count(result) > (result->truncation ? 0 : 1))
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

    if (result_has_no_values(result) && result->truncation == NULL)
        return g_strdup(rows == 0 ? "The query returned no rows: the result is empty."
                                  : "The query found no value: the result is empty (NULL).");
    text = g_string_new(NULL);
    if (rows == 1 && result->truncation == NULL)
        g_string_append(text, "The result is ");
    else
        g_string_printf(text, "%zu row%s came back%s", rows, text_plural(rows),
                        rows > 0 ? ", starting with " : "");
    for (size_t column = 0; column < columns; column++) {
        const Value *value = result_value(result, 0, column);
        g_autofree char *name =
            text_clip_line(askdb_query_column_name(result, column), MAX_WORDED_CHARACTERS);
        g_autofree char *shown =
            text_clip_line(value->text ? value->text : "NULL", MAX_WORDED_CHARACTERS);

        g_string_append_printf(text, "%s%s = ", column > 0 ? ", " : "", name);
        if (value->type == ASKDB_VALUE_REAL && isfinite(value->number))
            word_real(text, value->number);
        else
            g_string_append(text, shown);
    }
    g_string_append(text, columns > 0 && columns < result->columns->len ? " and more." : ".");
    return g_string_free(text, FALSE);
}
