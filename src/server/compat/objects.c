#include "server/compat/objects.h"

#include "base/restore.h"
#include "base/text.h"
#include "report/shape.h"

#include <math.h>

/* A key stands again in every row. */
#define MAX_KEY_CHARACTERS 500

GStrv
objects_keys(const AskdbQuery *result)
{
    const size_t width = askdb_query_column_count(result);
    GStrv keys = g_new0(char *, width + 1);
    /* By each key that is taken, the last number that was put after it. */
    g_autoptr(json_t) taken = json_object();

    for (size_t column = 0; column < width; column++) {
        g_autofree char *name =
            text_clip(askdb_query_column_name(result, column), MAX_KEY_CHARACTERS);

        if (json_object_get(taken, name) == NULL) {
            keys[column] = g_strdup(name);
            json_object_set_new(taken, name, json_integer(1));
        }
    }
    for (size_t column = 0; column < width; column++) {
        g_autofree char *name =
            text_clip(askdb_query_column_name(result, column), MAX_KEY_CHARACTERS);
        json_t *last = json_object_get(taken, name);

        while (keys[column] == NULL) {
            g_autofree char *key = NULL;

            json_integer_set(last, json_integer_value(last) + 1);
            key = g_strdup_printf("%s_%" JSON_INTEGER_FORMAT, name, json_integer_value(last));
            if (json_object_get(taken, key) == NULL)
                keys[column] = g_steal_pointer(&key);
        }
    }
    return keys;
}

static void
emit_row(GString *json, const AskdbQuery *result, char **keys, size_t row)
{
    emit_separator(json);
    g_string_append_c(json, '{');
    for (size_t column = 0; keys[column] != NULL; column++) {
        emit_key(json, keys[column]);
        value_append_json(json, result_value(result, row, column));
    }
    g_string_append_c(json, '}');
}

void
objects_emit_rows(GString *json, const char *key, const AskdbQuery *result)
{
    g_auto(GStrv) keys = result ? objects_keys(result) : NULL;

    emit_key(json, key);
    g_string_append_c(json, '[');
    for (size_t row = 0; result != NULL && row < askdb_query_row_count(result); row++)
        emit_row(json, result, keys, row);
    g_string_append_c(json, ']');
}

void
objects_emit_first_row(GString *json, const char *key, const AskdbQuery *result)
{
    g_auto(GStrv) keys = result && askdb_query_row_count(result) > 0 ? objects_keys(result) : NULL;

    emit_key(json, key);
    if (keys != NULL)
        emit_row(json, result, keys, 0);
    else
        g_string_append(json, "null");
}

/* Fifteen digits, which leaves out the noise in a sum of doubles. */
static void
emit_computed(GString *json, const char *key, double number)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];

    emit_key(json, key);
    g_string_append(json, isfinite(number)
                              ? g_ascii_formatd(digits, sizeof digits,
                                                fabs(number) < 1e15 ? "%.15g" : "%.17g", number)
                              : "null");
}

static void
emit_summary(GString *json, const Shape *shape, guint column)
{
    const Summary *summary = &shape->columns[column].summary;

    emit_computed(g_string_append_c(json, '{'), "total", summary->total);
    emit_computed(json, "average", summary->mean);
    emit_key(json, "max");
    value_append_json(json, result_value(shape->result, summary->highest, column));
    emit_key(json, "min");
    value_append_json(json, result_value(shape->result, summary->lowest, column));
    emit_computed(json, "median", summary->median);
    g_string_append_c(json, '}');
}

void
objects_emit_stats(GString *json, const AskdbQuery *result)
{
    const Shape *shape = result ? shape_for(result) : NULL;
    g_auto(GStrv) keys = result ? objects_keys(result) : NULL;

    emit_key(json, "stats");
    g_string_append_c(json, '{');
    for (guint column = 0; shape != NULL && column < shape->width; column++) {
        if (shape->columns[column].role == COLUMN_MEASURE) {
            emit_key(json, keys[column]);
            emit_summary(json, shape, column);
        }
    }
    g_string_append_c(json, '}');
}

/* A list or an object stays as its text. */
static json_t *
read_cell(json_t *value)
{
    g_autofree char *text = json_is_array(value) || json_is_object(value) ? dump_json(value) : NULL;

    return text ? json_string(text) : json_incref(value);
}

/* It goes by the row's own keys, so that a long one costs only where it is written. */
static json_t *
read_row(json_t *object, const json_t *places)
{
    json_t *cells = json_array();
    const char *name;
    json_t *value;

    while (json_array_size(cells) < json_object_size(places))
        json_array_append_new(cells, json_null());
    json_object_foreach(object, name, value)
        json_array_set_new(cells, (size_t)member_integer(places, name), read_cell(value));
    return cells;
}

AskdbQuery *
objects_read(const json_t *objects)
{
    g_autoptr(json_t) names = json_object();
    g_autoptr(json_t) query = json_pack("{s[] s[]}", "columns", "rows");
    json_t *columns = json_object_get(query, "columns");
    const char *name;
    json_t *any;

    for (size_t row = 0; row < json_array_size(objects); row++)
        json_object_update_missing(names, json_array_get(objects, row));
    if (json_object_size(names) > MAX_GIVEN_COLUMNS ||
        json_object_size(names) * json_array_size(objects) > MAX_GIVEN_CELLS)
        return NULL;
    json_object_foreach(names, name, any)
    {
        json_object_set_new(names, name, json_integer((json_int_t)json_array_size(columns)));
        json_array_append_new(columns, json_pack("{ss}", "name", name));
    }
    for (size_t row = 0; row < json_array_size(objects); row++)
        json_array_append_new(json_object_get(query, "rows"),
                              read_row(json_array_get(objects, row), names));
    return restore_result(query);
}
