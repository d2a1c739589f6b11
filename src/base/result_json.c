/* result_json.c: a result as JSON, where a number that a double would spoil is a string. */
#include "base/json.h"
#include "base/result.h"

#include <float.h>
#include <math.h>

/* The digits of a number's text, without its sign, point, exponent or outer zeros. */
static char *
significant_digits(const char *text)
{
    GString *digits = g_string_new(NULL);

    for (; *text != '\0' && g_ascii_tolower(*text) != 'e'; text++) {
        if (g_ascii_isdigit(*text) && (digits->len > 0 || *text != '0'))
            g_string_append_c(digits, *text);
    }
    while (digits->len > 0 && digits->str[digits->len - 1] == '0')
        g_string_truncate(digits, digits->len - 1);
    return g_string_free(digits, FALSE);
}

/* Whether a reader that parses JSON numbers as doubles gets these digits back. */
static gboolean
survives_double(const Value *value)
{
    char exact[G_ASCII_DTOSTR_BUF_SIZE];
    g_autoptr(GString) printed = NULL;
    g_autofree char *stored = NULL;
    g_autofree char *read = NULL;

    if (!isfinite(value->number) || strlen(value->text) <= DBL_DIG)
        return isfinite(value->number);
    /* Past 2^53 a whole number must also be the double's exact value. */
    if (fabs(value->number) > 0x1p53 &&
        !g_str_has_prefix(value->text, g_ascii_formatd(exact, sizeof exact, "%.0f", value->number)))
        return FALSE;
    printed = g_string_new(NULL);
    emit_double(printed, value->number);
    stored = significant_digits(value->text);
    read = significant_digits(printed->str);
    return g_str_equal(stored, read);
}

static const char *
skip_digits(const char *text)
{
    return g_ascii_isdigit(*text) ? text + strspn(text, G_CSET_DIGITS) : NULL;
}

/* A server may send any text in a column of numbers. */
static gboolean
is_json_number(const char *text)
{
    const char *at = g_str_has_prefix(text, "-0") ? text + 2 : skip_digits(text + (*text == '-'));

    if (at != NULL && *at == '.')
        at = skip_digits(at + 1);
    if (at != NULL && g_ascii_tolower(*at) == 'e')
        at = skip_digits(at + 1 + (at[1] == '+' || at[1] == '-'));
    return at != NULL && *at == '\0';
}

/* JSON takes no leading zeros, which MySQL's ZEROFILL adds. */
static void
append_digits(GString *json, const Value *value)
{
    const char *text = value->text;

    while (text[0] == '0' && g_ascii_isdigit(text[1]))
        text++;
    g_string_append(json, text);
    /* Many readers, Jansson among them, refuse an integer that 64 bits do not hold. */
    if (fabs(value->number) >= 0x1p63 && strpbrk(text, ".eE") == NULL && value->number != -0x1p63)
        g_string_append(json, ".0");
}

void
value_append_json(GString *json, const Value *value)
{
    emit_separator(json);
    if (value->type == ASKDB_VALUE_REAL && isfinite(value->number))
        emit_double(json, value->number);
    else if (value_is_number(value) && is_json_number(value->text) && survives_double(value))
        append_digits(json, value);
    else if (value->type == ASKDB_VALUE_BOOLEAN)
        g_string_append(json, value->number != 0 ? "true" : "false");
    else
        emit_string(json, value->text);
}

void
result_append_json(GString *json, const AskdbQuery *result)
{
    g_string_append_c(json, '{');
    emit_string_member(json, "sql", result->sql);
    if (result->intent != NULL)
        emit_string_member(json, "intent", result->intent);
    g_string_append(json, ",\"columns\":[");
    for (size_t column = 0; column < result->columns->len; column++) {
        emit_separator(json);
        g_string_append_c(json, '{');
        emit_string_member(json, "name", askdb_query_column_name(result, column));
        emit_string_member(json, "type", askdb_query_column_type(result, column));
        g_string_append_c(json, '}');
    }
    g_string_append(json, "],\"rows\":[");
    for (size_t row = 0; row < askdb_query_row_count(result); row++) {
        emit_separator(json);
        g_string_append_c(json, '[');
        for (size_t column = 0; column < result->columns->len; column++)
            value_append_json(json, result_value(result, row, column));
        g_string_append_c(json, ']');
    }
    emit_boolean_member(g_string_append_c(json, ']'), "truncated", result->truncation != NULL);
    emit_key(json, "duration_ms");
    emit_double(json, result->duration_ms);
    warnings_append_json(json, result->warnings);
    g_string_append_c(json, '}');
}

char *
askdb_query_json(const AskdbQuery *query)
{
    GString *json = g_string_new(NULL);

    result_append_json(json, query);
    return g_string_free(json, FALSE);
}
