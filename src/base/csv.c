#include "base/csv.h"

static gboolean
has_control_character(const char *text)
{
    for (; *text != '\0'; text = g_utf8_next_char(text)) {
        if (g_unichar_iscntrl(g_utf8_get_char(text)) && strchr("\t\r\n", *text) == NULL)
            return TRUE;
    }
    return FALSE;
}

static void
append_spelt_out(GString *field, const char *text)
{
    for (const char *at = text; *at != '\0'; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        const gboolean reorders_text = (character >= 0x2028 && character <= 0x202e) ||
                                       (character >= 0x2066 && character <= 0x2069);

        if (*at == '\r')
            g_string_append(field, at[1] == '\n' ? "\r" : "\\r");
        else if (g_unichar_iscntrl(character) && *at != '\n' && *at != '\t')
            g_string_append_printf(field, "\\x%02x", character);
        else if (reorders_text)
            g_string_append_printf(field, "\\u%04x", character);
        else
            g_string_append_unichar(field, character);
    }
}

static void
append_field(GString *csv, const char *text, gboolean is_number)
{
    g_autoptr(GString) field = g_string_new(NULL);
    const char first = text[strspn(text, " ")];

    if (!is_number && first != '\0' && strchr("=+-@\t\r\n", first) != NULL)
        g_string_append_c(field, '\'');
    if (has_control_character(text))
        append_spelt_out(field, text);
    else
        g_string_append(field, text);
    if (field->len > 0 && strpbrk(field->str, ",;\"\r\n\t") == NULL) {
        g_string_append(csv, field->str);
        return;
    }
    g_string_append_c(csv, '"');
    for (const char *at = field->str; *at != '\0'; at++)
        g_string_append_len(csv, *at == '"' ? "\"\"" : at, *at == '"' ? 2 : 1);
    g_string_append_c(csv, '"');
}

char *
askdb_csv_field(const char *text, bool is_number)
{
    GString *csv = g_string_new(NULL);

    append_field(csv, text, is_number);
    return g_string_free(csv, FALSE);
}

char *
csv_of_result(const AskdbQuery *result)
{
    const size_t width = askdb_query_column_count(result);
    GString *csv = g_string_new(NULL);

    for (size_t column = 0; column < width; column++) {
        append_field(csv, askdb_query_column_name(result, column), FALSE);
        g_string_append_c(csv, column + 1 < width ? ',' : '\n');
    }
    for (size_t row = 0; row < askdb_query_row_count(result); row++) {
        for (size_t column = 0; column < width; column++) {
            const Value *value = result_value(result, row, column);

            if (value->text != NULL)
                append_field(csv, value->text, value_is_number(value));
            else if (width == 1) /* An empty line would be skipped, and its row lost. */
                g_string_append(csv, "\"\"");
            g_string_append_c(csv, column + 1 < width ? ',' : '\n');
        }
    }
    return g_string_free(csv, FALSE);
}
