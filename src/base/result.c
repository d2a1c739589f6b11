#include "base/result.h"

#include "base/text.h"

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

void
askdb_query_free(AskdbQuery *query)
{
    if (query == NULL)
        return;
    if (query->shape != NULL)
        query->free_shape(query->shape);
    g_free(query->sql);
    g_free(query->intent);
    g_array_unref(query->columns);
    g_array_unref(query->values);
    g_string_chunk_free(query->strings);
    g_free(query->truncation);
    g_array_unref(query->warnings);
    g_free(query);
}
