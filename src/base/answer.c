#include "base/answer.h"

#include "base/json.h"
#include "base/result.h"

AskdbAnswer *
answer_new(const char *conversation, const char *question)
{
    AskdbAnswer *answer = g_new0(AskdbAnswer, 1);

    answer->status = ASKDB_STATUS_FAILED;
    answer->conversation = g_strdup(conversation);
    answer->question = g_utf8_make_valid(question ? question : "", -1);
    answer->text = g_string_new(NULL);
    answer->queries = g_ptr_array_new_with_free_func((GDestroyNotify)askdb_query_free);
    answer->options = g_ptr_array_new_with_free_func(g_free);
    answer->metrics = g_ptr_array_new_with_free_func(g_free);
    answer->assumptions = g_ptr_array_new_with_free_func(g_free);
    answer->suggestions = g_ptr_array_new_with_free_func(g_free);
    answer->warnings = warnings_new();
    return answer;
}

const char *
answer_status_name(const AskdbAnswer *answer)
{
    static const char *const NAMES[] = {
        [ASKDB_STATUS_ANSWERED] = "answered",
        [ASKDB_STATUS_CLARIFY] = "clarify",
        [ASKDB_STATUS_DECLINED] = "declined",
        [ASKDB_STATUS_FAILED] = "failed",
    };

    return NAMES[answer->status];
}

const char *
answer_reason(const AskdbAnswer *answer)
{
    return answer->status == ASKDB_STATUS_FAILED ? askdb_error_code(&answer->error)
                                                 : answer_status_name(answer);
}

static void
append_strings(GString *json, const char *key, const GPtrArray *strings)
{
    emit_key(json, key);
    g_string_append_c(json, '[');
    for (size_t i = 0; i < strings->len; i++) {
        emit_separator(json);
        emit_string(json, strings->pdata[i]);
    }
    g_string_append_c(json, ']');
}

void
answer_append_clarification_members(GString *json, const AskdbAnswer *answer)
{
    emit_string_member(json, "question", answer->text->str);
    append_strings(json, "options", answer->options);
}

void
usage_append_members(GString *json, const Usage *usage)
{
    emit_integer_member(json, "input_tokens", usage->input_tokens);
    emit_integer_member(json, "output_tokens", usage->output_tokens);
    emit_integer_member(json, "cached_tokens", usage->cached_tokens);
}

void
answer_append_json(GString *json, const AskdbAnswer *answer)
{
    g_string_append_c(json, '{');
    emit_string_member(json, "status", answer_status_name(answer));
    emit_string_member(json, "conversation", answer->conversation);
    emit_string_member(json, "question", answer->question);
    emit_string_member(json, "answer", answer->text->str);
    g_string_append(json, ",\"queries\":[");
    for (size_t i = 0; i < answer->queries->len; i++) {
        emit_separator(json);
        result_append_json(json, answer->queries->pdata[i]);
    }
    g_string_append(json, "],\"clarification\":");
    if (answer->status == ASKDB_STATUS_CLARIFY) {
        g_string_append_c(json, '{');
        answer_append_clarification_members(json, answer);
        g_string_append_c(json, '}');
    } else {
        g_string_append(json, "null");
    }
    emit_key(json, "chart");
    g_string_append(json, answer->chart ? answer->chart : "null");
    emit_string_member(json, "report", answer->report);
    emit_key(json, "statistics");
    g_string_append(json, answer->statistics ? answer->statistics : "[]");
    emit_key(json, "figures");
    g_string_append(json, answer->figures ? answer->figures : "[]");
    append_strings(json, "metrics", answer->metrics);
    append_strings(json, "assumptions", answer->assumptions);
    append_strings(json, "suggestions", answer->suggestions);
    emit_boolean_member(json, "verified", answer->is_verified);
    warnings_append_json(json, answer->warnings);
    g_string_append(json, ",\"error\":");
    if (answer->error.cause != NULL)
        error_append_json(json, answer->error.cause);
    else
        g_string_append(json, "null");
    g_string_append(json, ",\"usage\":{");
    emit_integer_member(json, "model_calls", answer->model_calls);
    usage_append_members(json, &answer->usage);
    g_string_append(json, "}}");
}

AskdbStatus
askdb_answer_status(const AskdbAnswer *answer)
{
    return answer->status;
}

const char *
askdb_answer_text(const AskdbAnswer *answer)
{
    return answer->text->str;
}

size_t
askdb_answer_query_count(const AskdbAnswer *answer)
{
    return answer->queries->len;
}

const AskdbQuery *
askdb_answer_query(const AskdbAnswer *answer, size_t index)
{
    return answer->queries->pdata[index];
}

static const char *
string_at(const GPtrArray *strings, size_t index)
{
    return index < strings->len ? strings->pdata[index] : NULL;
}

const char *
askdb_answer_option(const AskdbAnswer *answer, size_t index)
{
    return string_at(answer->options, index);
}

const char *
askdb_answer_metric(const AskdbAnswer *answer, size_t index)
{
    return string_at(answer->metrics, index);
}

const char *
askdb_answer_assumption(const AskdbAnswer *answer, size_t index)
{
    return string_at(answer->assumptions, index);
}

const char *
askdb_answer_suggestion(const AskdbAnswer *answer, size_t index)
{
    return string_at(answer->suggestions, index);
}

bool
askdb_answer_is_verified(const AskdbAnswer *answer)
{
    return answer->is_verified;
}

const char *
askdb_answer_chart(const AskdbAnswer *answer)
{
    return answer->chart;
}

const char *
askdb_answer_warning_code(const AskdbAnswer *answer, size_t index)
{
    return warnings_at(answer->warnings, index).code;
}

const char *
askdb_answer_warning_message(const AskdbAnswer *answer, size_t index)
{
    return warnings_at(answer->warnings, index).message;
}

const AskdbError *
askdb_answer_error(const AskdbAnswer *answer)
{
    return answer->error.cause != NULL ? &answer->error : NULL;
}

char *
askdb_answer_json(const AskdbAnswer *answer)
{
    GString *json = g_string_new(NULL);

    answer_append_json(json, answer);
    return g_string_free(json, FALSE);
}

void
askdb_answer_free(AskdbAnswer *answer)
{
    if (answer == NULL)
        return;
    g_free(answer->conversation);
    g_free(answer->question);
    g_string_free(answer->text, TRUE);
    g_ptr_array_unref(answer->queries);
    g_ptr_array_unref(answer->options);
    g_ptr_array_unref(answer->metrics);
    g_ptr_array_unref(answer->assumptions);
    g_ptr_array_unref(answer->suggestions);
    g_free(answer->declared_report);
    g_free(answer->chart);
    g_free(answer->statistics);
    g_free(answer->figures);
    g_array_unref(answer->warnings);
    g_clear_error(&answer->error.cause);
    g_free(answer);
}
