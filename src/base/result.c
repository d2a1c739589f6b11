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
    result->strings = g_string_chunk_new(4096);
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

/* Whether a reader that parses JSON numbers as doubles gets these digits back. */
static gboolean
integer_survives_double(const Value *value)
{
    const char *digits = value->text + (value->text[0] == '-');
    size_t significant = strlen(digits);
    char exact[G_ASCII_DTOSTR_BUF_SIZE];

    if (significant <= DBL_DIG)
        return TRUE;
    if (!g_str_equal(g_ascii_formatd(exact, sizeof exact, "%.0f", value->number), value->text))
        return FALSE;
    /* Past 2^53 even an exact double is printed with other digits, unless few matter. */
    while (digits[significant - 1] == '0')
        significant--;
    return significant <= DBL_DIG || fabs(value->number) <= 0x1p53;
}

static void
append_value(GString *json, const Value *value)
{
    emit_separator(json);
    if (value->type == ASKDB_VALUE_INTEGER && integer_survives_double(value))
        g_string_append(json, value->text);
    else if (value->type == ASKDB_VALUE_REAL && isfinite(value->number))
        emit_double(json, value->number);
    else
        emit_string(json, value->text);
}

void
result_append_json(GString *json, const AskdbQuery *result)
{
    g_string_append_c(json, '{');
    emit_string_member(json, "sql", result->sql);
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
            append_value(json, result_value(result, row, column));
        g_string_append_c(json, ']');
    }
    g_string_append_printf(
        json, "],\"truncated\":%s,\"duration_ms\":", result->truncation ? "true" : "false");
    emit_double(json, result->duration_ms);
    g_string_append(json, ",\"warnings\":[]}");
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
    return query->values->len / query->columns->len;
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

    return value->type == ASKDB_VALUE_INTEGER || value->type == ASKDB_VALUE_REAL ? value->number
                                                                                 : NAN;
}

const char *
askdb_query_truncation(const AskdbQuery *query)
{
    return query->truncation;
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
    g_array_unref(query->columns);
    g_array_unref(query->values);
    g_string_chunk_free(query->strings);
    g_free(query->truncation);
    g_free(query);
}
