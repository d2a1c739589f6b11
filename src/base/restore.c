#include "base/restore.h"

#include "base/text.h"

static void
restore_warnings(GArray *warnings, const json_t *owner)
{
    const json_t *items = json_object_get(owner, "warnings");

    for (size_t i = 0; i < json_array_size(items); i++)
        warnings_add(warnings, g_intern_string(member_text(json_array_get(items, i), "code")), "%s",
                     member_text(json_array_get(items, i), "message"));
}

static void
restore_value(AskdbQuery *result, const json_t *value)
{
    g_autoptr(GString) text = g_string_new(json_string_value(value));
    AskdbValueType type = json_is_string(value) ? ASKDB_VALUE_TEXT : ASKDB_VALUE_NULL;

    if (json_is_integer(value)) {
        type = ASKDB_VALUE_INTEGER;
        g_string_printf(text, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    } else if (json_is_real(value)) {
        type = ASKDB_VALUE_REAL;
        emit_double(text, json_real_value(value));
    } else if (json_is_boolean(value)) {
        type = ASKDB_VALUE_BOOLEAN;
        g_string_assign(text, json_is_true(value) ? "true" : "false");
    }
    result_add_text(result, type, text->str, text->len);
}

AskdbQuery *
restore_result(const json_t *json)
{
    const json_t *columns = json_object_get(json, "columns");
    const json_t *rows = json_object_get(json, "rows");
    AskdbQuery *result = result_new(member_text(json, "sql"));

    for (size_t i = 0; i < json_array_size(columns); i++)
        result_add_column(result, member_text(json_array_get(columns, i), "name"),
                          member_text(json_array_get(columns, i), "type"));
    /* A row of another width would let a short file fill much memory. */
    for (size_t row = 0; row < json_array_size(rows); row++) {
        const json_t *values = json_array_get(rows, row);

        for (size_t i = 0;
             json_array_size(values) == result->columns->len && i < result->columns->len; i++)
            restore_value(result, json_array_get(values, i));
    }
    if (json_is_true(json_object_get(json, "truncated")))
        result->truncation =
            g_strdup_printf("The result was cut after %zu row%s; there are more.",
                            json_array_size(rows), text_plural(json_array_size(rows)));
    result->intent = g_strdup(member_string(json, "intent"));
    result->duration_ms = json_number_value(json_object_get(json, "duration_ms"));
    restore_warnings(result->warnings, json);
    return result;
}

GError *
restore_error(const json_t *json)
{
    g_autoptr(AskdbError) error = NULL;

    if (!json_is_object(json))
        return NULL;
    error = askdb_error_new(member_text(json, "code"), member_text(json, "message"),
                            member_text(json, "hint"));
    return g_error_copy(error->cause);
}

static void
restore_strings(GPtrArray *strings, const json_t *owner, const char *key)
{
    const json_t *items = json_object_get(owner, key);

    for (size_t i = 0; i < json_array_size(items); i++) {
        if (json_is_string(json_array_get(items, i)))
            g_ptr_array_add(strings, g_strdup(json_string_value(json_array_get(items, i))));
    }
}

static void
restore_status(AskdbAnswer *answer, const json_t *json)
{
    answer->error.cause = restore_error(json_object_get(json, "error"));
    for (answer->status = ASKDB_STATUS_ANSWERED; answer->status < ASKDB_STATUS_FAILED;
         answer->status++) {
        if (g_str_equal(answer_status_name(answer), member_text(json, "status")))
            return;
    }
    if (answer->error.cause == NULL)
        fail(&answer->error.cause, ERROR_FAILED, "Ask again.", "the record holds no answer");
}

static char *
dump_member(const json_t *owner, const char *key, json_type type)
{
    const json_t *member = json_object_get(owner, key);

    return member != NULL && json_typeof(member) == type ? dump_json(member) : NULL;
}

AskdbAnswer *
restore_answer(const json_t *json)
{
    AskdbAnswer *answer =
        answer_new(member_text(json, "conversation"), member_text(json, "question"));
    const json_t *queries = json_object_get(json, "queries");
    const json_t *usage = json_object_get(json, "usage");

    restore_status(answer, json);
    g_string_assign(answer->text, member_text(json, "answer"));
    for (size_t i = 0; i < json_array_size(queries); i++)
        g_ptr_array_add(answer->queries, restore_result(json_array_get(queries, i)));
    restore_strings(answer->options, json_object_get(json, "clarification"), "options");
    restore_strings(answer->metrics, json, "metrics");
    restore_strings(answer->assumptions, json, "assumptions");
    restore_strings(answer->suggestions, json, "suggestions");
    answer->is_verified = json_is_true(json_object_get(json, "verified"));
    answer->report = g_intern_string(member_string(json, "report"));
    answer->chart = dump_member(json, "chart", JSON_OBJECT);
    answer->statistics = dump_member(json, "statistics", JSON_ARRAY);
    answer->figures = dump_member(json, "figures", JSON_ARRAY);
    restore_warnings(answer->warnings, json);
    answer->model_calls = member_integer(usage, "model_calls");
    answer->usage =
        (Usage){member_integer(usage, "input_tokens"), member_integer(usage, "output_tokens"),
                member_integer(usage, "cached_tokens")};
    return answer;
}

const char *
askdb_answer_question(const AskdbAnswer *answer)
{
    return answer->question;
}

AskdbAnswer *
askdb_answer_from_json(const char *text)
{
    g_autoptr(json_t) json = json_loads(text, 0, NULL);

    return restore_answer(json);
}
