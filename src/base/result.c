#include "base/result.h"

#include "base/json.h"
#include "base/text.h"

#include <float.h>
#include <math.h>

static const char *
keep_text(AskdbQuery *result, const char *text, size_t length)
{
    g_autofree char *repaired = NULL;

    if (g_utf8_validate_len(text, length, NULL))
        return g_string_chunk_insert_len(result->strings, text, (gssize)length);
    repaired = g_utf8_make_valid(text, (gssize)length);
    return g_string_chunk_insert(result->strings, repaired);
}

AskdbQuery *
result_new(const char *sql)
{
    AskdbQuery *result = g_new0(AskdbQuery, 1);

    result->sql = g_strstrip(g_strdup(sql));
    result->columns = g_array_new(FALSE, FALSE, sizeof(ResultColumn));
    result->values = g_array_new(FALSE, FALSE, sizeof(Value));
    result->strings = g_string_chunk_new(1024);
    result->warnings = warnings_new();
    return result;
}

void
result_add_column(AskdbQuery *result, const char *name, const char *type)
{
    ResultColumn column = {keep_text(result, name, strlen(name)),
                           keep_text(result, type, strlen(type))};

    g_array_append_val(result->columns, column);
}

gboolean
result_admit_row(AskdbQuery *result, size_t text_bytes, const QueryLimits *limits)
{
    const size_t rows = askdb_query_row_count(result);

    /* Empty cells take memory too. */
    result->bytes += text_bytes + result->columns->len * sizeof(Value);
    if (rows >= limits->max_rows) {
        result->truncation =
            g_strdup_printf("The result was cut after %zu row%s (max_rows); there are more.", rows,
                            text_plural(rows));
    } else if (result->bytes > limits->max_bytes) {
        result->truncation = g_strdup_printf(
            "The result was cut after %zu row%s, at %zu bytes (max_result_bytes); there are more.",
            rows, text_plural(rows), limits->max_bytes);
    }
    return result->truncation == NULL;
}

void
result_add_value(AskdbQuery *result, AskdbValueType type, const char *text, size_t length,
                 double number)
{
    Value value = {type == ASKDB_VALUE_NULL ? NULL : keep_text(result, text, length), number, type};

    g_array_append_val(result->values, value);
}

gboolean
value_is_number(const Value *value)
{
    return value->type == ASKDB_VALUE_INTEGER || value->type == ASKDB_VALUE_REAL ||
           value->type == ASKDB_VALUE_DECIMAL;
}

void
result_add_text(AskdbQuery *result, AskdbValueType type, const char *text, size_t length)
{
    Value *value;

    result_add_value(result, type, text, length, 0);
    value = &g_array_index(result->values, Value, result->values->len - 1);
    if (value_is_number(value))
        value->number = g_ascii_strtod(value->text, NULL);
    else if (type == ASKDB_VALUE_BOOLEAN)
        value->number = value->text[0] == 't' || value->text[0] == '1';
}

void
result_drop_columns(AskdbQuery *result, const gboolean *is_dropped)
{
    const guint width = result->columns->len;
    guint kept = 0;

    for (guint i = 0; i < result->values->len; i++) {
        if (!is_dropped[i % width])
            g_array_index(result->values, Value, kept++) = g_array_index(result->values, Value, i);
    }
    g_array_set_size(result->values, kept);
    for (guint i = width; i-- > 0;) {
        if (is_dropped[i])
            g_array_remove_index(result->columns, i);
    }
}

AskdbQuery *
result_copy_part(const AskdbQuery *result, const char *sql, size_t most_rows, size_t width)
{
    AskdbQuery *part = result_new(sql);

    for (size_t i = 0; i < width; i++)
        result_add_column(part, askdb_query_column_name(result, i),
                          askdb_query_column_type(result, i));
    for (size_t i = 0; i < MIN(askdb_query_row_count(result), most_rows) * width; i++) {
        const Value *value = result_value(result, i / width, i % width);

        result_add_value(part, value->type, value->text, value->text ? strlen(value->text) : 0,
                         value->number);
    }
    for (size_t i = 0; i < result->warnings->len; i++)
        warnings_add(part->warnings, askdb_query_warning_code(result, i), "%s",
                     askdb_query_warning_message(result, i));
    part->duration_ms = result->duration_ms;
    return part;
}

const Value *
result_value(const AskdbQuery *result, size_t row, size_t column)
{
    return &g_array_index(result->values, Value, row * result->columns->len + column);
}

gboolean
result_is_empty(const AskdbQuery *result)
{
    return result->values->len == 0 && result->truncation == NULL;
}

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
    g_string_append_printf(
        json, "],\"truncated\":%s,\"duration_ms\":", result->truncation ? "true" : "false");
    emit_double(json, result->duration_ms);
    warnings_append_json(json, result->warnings);
    g_string_append_c(json, '}');
}

const char *
askdb_query_sql(const AskdbQuery *query)
{
    return query->sql;
}

size_t
askdb_query_column_count(const AskdbQuery *query)
{
    return query->columns->len;
}

const char *
askdb_query_column_name(const AskdbQuery *query, size_t column)
{
    return g_array_index(query->columns, ResultColumn, column).name;
}

const char *
askdb_query_column_type(const AskdbQuery *query, size_t column)
{
    return g_array_index(query->columns, ResultColumn, column).type;
}

size_t
askdb_query_row_count(const AskdbQuery *query)
{
    return query->values->len / MAX(query->columns->len, 1);
}

AskdbValueType
askdb_query_value_type(const AskdbQuery *query, size_t row, size_t column)
{
    return result_value(query, row, column)->type;
}

const char *
askdb_query_value_text(const AskdbQuery *query, size_t row, size_t column)
{
    return result_value(query, row, column)->text;
}

double
askdb_query_value_number(const AskdbQuery *query, size_t row, size_t column)
{
    const Value *value = result_value(query, row, column);

    return value_is_number(value) ? value->number : NAN;
}

const char *
askdb_query_truncation(const AskdbQuery *query)
{
    return query->truncation;
}

const char *
askdb_query_warning_code(const AskdbQuery *query, size_t index)
{
    return warnings_at(query->warnings, index).code;
}

const char *
askdb_query_warning_message(const AskdbQuery *query, size_t index)
{
    return warnings_at(query->warnings, index).message;
}

double
askdb_query_duration_ms(const AskdbQuery *query)
{
    return query->duration_ms;
}

char *
askdb_query_json(const AskdbQuery *query)
{
    GString *json = g_string_new(NULL);

    result_append_json(json, query);
    return g_string_free(json, FALSE);
}

void
askdb_query_free(AskdbQuery *query)
{
    if (query == NULL)
        return;
    g_free(query->sql);
    g_free(query->intent);
    g_array_unref(query->columns);
    g_array_unref(query->values);
    g_string_chunk_free(query->strings);
    g_free(query->truncation);
    g_array_unref(query->warnings);
    g_free(query);
}
