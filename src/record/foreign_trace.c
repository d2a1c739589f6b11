#include "record/foreign_trace.h"

static json_t *
translate_usage(const json_t *line, json_t *answer)
{
    static const char *const NAMES[][2] = {{"input_tokens", "input_tokens"},
                                           {"output_tokens", "output_tokens"},
                                           {"cached_input_tokens", "cached_tokens"}};
    const json_t *earlier = json_object_get(answer, "usage");
    json_t *total = json_pack("{sI}", "model_calls", member_integer(earlier, "model_calls") + 1);
    json_t *event = json_pack(
        "{ss ss sI}", "type", "usage", "model", member_text(line, "model"), "latency_ms",
        (json_int_t)CLAMP(json_number_value(json_object_get(line, "latency_ms")), 0, G_MAXINT));

    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        const gint64 count = CLAMP(member_integer(line, NAMES[i][0]), 0, G_MAXINT);

        json_object_set_new(event, NAMES[i][1], json_integer(count));
        json_object_set_new(total, NAMES[i][1],
                            json_integer(member_integer(earlier, NAMES[i][1]) + count));
    }
    json_object_set_new(answer, "usage", total);
    return event;
}

/* A line that ends their run changes the answer, and is shown with it. */
static json_t *
translate_ending(const json_t *line, const char *type, json_t *answer)
{
    json_t *change = NULL;

    if (g_str_equal(type, "AnswerEvent"))
        change = json_pack("{ss ss sn}", "status", "answered", "answer", member_text(line, "text"),
                           "error");
    else if (g_str_equal(type, "ClarifyEvent"))
        change = json_pack("{ss ss s{sO*}}", "status", "clarify", "answer",
                           member_text(line, "question"), "clarification", "options",
                           json_object_get(line, "conflicting_metrics"));
    else if (g_str_equal(type, "ErrorEvent"))
        change =
            json_pack("{ss s{ss ss++ ss}}", "status", "failed", "error", "code", "failed",
                      "message", member_text(line, "error_type"), ": ",
                      member_text(line, "message"), "hint", "This is how the recorded run ended.");
    return json_object_update_new(answer, change) == 0 ? json_pack("{ss}", "type", "ending") : NULL;
}

json_t *
foreign_trace_translate(const json_t *line, json_t *answer)
{
    const char *type = member_text(line, "type");
    g_autofree char *arguments = NULL;

    if (g_str_equal(type, "ThinkEvent"))
        return json_pack("{ss ss}", "type", "thinking", "text", member_text(line, "text"));
    if (g_str_equal(type, "RetryEvent"))
        return json_pack("{ss ss sI}", "type", "retry", "reason", member_text(line, "reason"),
                         "attempt", member_integer(line, "attempt"));
    if (g_str_equal(type, "ObservationEvent"))
        return json_pack("{ss ss ss sb}", "type", "observation", "text",
                         member_text(line, "content"), "call_id", member_text(line, "tool_call_id"),
                         "is_error", json_is_true(json_object_get(line, "is_error")));
    if (g_str_equal(type, "UsageEvent"))
        return translate_usage(line, answer);
    if (!g_str_equal(type, "ToolCallEvent"))
        return translate_ending(line, type, answer);
    arguments = json_is_object(json_object_get(line, "arguments"))
                    ? dump_json(json_object_get(line, "arguments"))
                    : g_strdup(member_text(line, "arguments"));
    return json_pack("{ss ss ss ss}", "type", "tool_call", "tool", member_text(line, "tool_name"),
                     "arguments", arguments, "call_id", member_text(line, "tool_call_id"));
}
