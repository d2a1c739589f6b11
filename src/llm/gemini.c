/* gemini.c: Gemini's generateContent protocol. It caches a repeated prefix by itself. */
#include "base/text.h"
#include "llm/faults.h"
#include "llm/wire.h"

/* What Gemini takes on a call that it did not sign. */
#define NO_SIGNATURE "skip_thought_signature_validator"

static const char *const LENGTH_REASONS[] = {"MAX_TOKENS", "CONTINUATION", NULL};
static const char *const CALL_REASONS[] = {"MALFORMED_FUNCTION_CALL", "UNEXPECTED_TOOL_CALL",
                                           "TOO_MANY_TOOL_CALLS", NULL};
static const char *const FILTER_REASONS[] = {"SAFETY",
                                             "RECITATION",
                                             "LANGUAGE",
                                             "BLOCKLIST",
                                             "PROHIBITED_CONTENT",
                                             "SPII",
                                             "ESCALATION",
                                             "MODEL_ARMOR",
                                             "PUP_LIMITED_DISABLED",
                                             "OTHER",
                                             NULL};

static json_t *
write_result(const Message *message)
{
    return json_pack("{s{ss* ss s{ss}}}", "functionResponse", "id",
                     message->is_id_made_up ? NULL : message->call_id, "name", message->called_name,
                     "response", message->is_failure ? "error" : "output", message->text->str);
}

static void
write_parts(json_t *parts, const Message *message)
{
    if (message->parts != NULL) {
        json_array_extend(parts, message->parts);
        return;
    }
    if (message->role == ROLE_TOOL)
        json_array_append_new(parts, write_result(message));
    else if (message->text->len > 0)
        json_array_append_new(parts, json_pack("{ss}", "text", message->text->str));
    for (guint i = 0; i < message->calls->len; i++) {
        const ToolCall *call = message->calls->pdata[i];

        json_array_append_new(parts, json_pack("{s{ss* ss so} ss*}", "functionCall", "id",
                                               call->is_id_made_up ? NULL : call->id, "name",
                                               tool_call_name(call), "args",
                                               tool_call_arguments_object(call), "thoughtSignature",
                                               i == 0 ? NO_SIGNATURE : NULL));
    }
}

/* The results of one reply's calls share a turn, which holds nothing else. */
static json_t *
write_contents(const GPtrArray *messages)
{
    json_t *turns = json_array();
    Role previous = ROLE_SYSTEM;

    for (guint i = 1; i < messages->len; i++) {
        const Message *message = messages->pdata[i];

        if (message_is_empty(message))
            continue;
        write_parts(turns_extend(turns, message->role == ROLE_ASSISTANT ? "model" : "user", "parts",
                                 message->role == previous),
                    message);
        previous = message->role;
    }
    return turns;
}

static json_t *
write_tools(const json_t *tools)
{
    json_t *declarations = json_array();

    for (size_t i = 0; i < json_array_size(tools); i++) {
        const json_t *tool = json_array_get(tools, i);
        json_t *schema = json_object_get(tool, "parameters");
        const gboolean has_arguments = json_object_size(json_object_get(schema, "properties")) > 0;

        json_array_append_new(declarations,
                              json_pack("{ss ss* sO*}", "name", member_string(tool, "name"),
                                        "description", member_string(tool, "description"),
                                        "parametersJsonSchema", has_arguments ? schema : NULL));
    }
    return json_pack("[{so}]", "functionDeclarations", declarations);
}

static json_t *
write_request(const Model *model, const ModelRequest *request)
{
    const Message *system = request->messages->pdata[0];
    g_autoptr(json_t) generation = json_object();
    json_t *body =
        json_pack("{s{s[{so}]} so}", "systemInstruction", "parts", "text",
                  write_long_text(system->text), "contents", write_contents(request->messages));

    if (request->tools != NULL)
        json_object_set_new(body, "tools", write_tools(request->tools));
    model_write_temperature(model, generation);
    if (json_object_size(generation) > 0)
        json_object_set(body, "generationConfig", generation);
    return body;
}

static void
read_part(Reply *reply, json_t *part)
{
    const json_t *call = json_object_get(part, "functionCall");
    const char *text = member_string(part, "text");

    if (json_is_true(json_object_get(part, "thought")))
        reply_add_reasoning(reply, text);
    else
        reply_add_text(reply, text);
    if (json_is_object(call))
        reply_add_call(reply, member_string(call, "id"), member_string(call, "name"),
                       json_object_get(call, "args"));
    /* Empty text is refused as input, unless it carries a signature. */
    if (json_is_object(call) || !text_is_empty(text) || member_string(part, "thoughtSignature"))
        reply_keep_part(reply, part);
}

static gboolean
read_finish(const Model *model, Reply *reply, const json_t *candidate, GError **error)
{
    const char *reason = member_string(candidate, "finishReason");

    if (reason == NULL || g_str_equal(reason, "FINISH_REASON_UNSPECIFIED"))
        return TRUE;
    if (g_strv_contains(CALL_REASONS, reason))
        return fault_bad_call(reason, member_string(candidate, "finishMessage"), error);
    if (g_strv_contains(FILTER_REASONS, reason))
        return fault_filtered(model, reason, error);
    if (g_str_equal(reason, "MALFORMED_RESPONSE"))
        return fault_cut_off(model, error);
    reply->finish = g_strv_contains(LENGTH_REASONS, reason) ? FINISH_LENGTH : FINISH_STOP;
    if (g_str_equal(reason, "MISSING_THOUGHT_SIGNATURE") ||
        (reply->finish == FINISH_STOP && !g_str_equal(reason, "STOP") && reply->bytes == 0))
        return fault_stopped(model, reason, error);
    return TRUE;
}

static gboolean
read_message(const Model *model, const char *text, Reply *reply, GError **error)
{
    g_autoptr(json_t) chunk = parse_stream_message(model, text, error);
    const json_t *candidate = json_array_get(json_object_get(chunk, "candidates"), 0);
    const json_t *parts = json_object_get(json_object_get(candidate, "content"), "parts");
    const json_t *usage = json_object_get(chunk, "usageMetadata");
    const char *block = member_string(json_object_get(chunk, "promptFeedback"), "blockReason");

    if (chunk == NULL)
        return FALSE;
    if (block != NULL)
        return fault_filtered(model, block, error);
    for (size_t i = 0; i < json_array_size(parts); i++)
        read_part(reply, json_array_get(parts, i));
    if (!read_finish(model, reply, candidate, error))
        return FALSE;
    if (json_object_size(usage) > 0) {
        reply->usage = (Usage){member_count(usage, "promptTokenCount"),
                               member_count(usage, "candidatesTokenCount") +
                                   member_count(usage, "thoughtsTokenCount"),
                               member_count(usage, "cachedContentTokenCount")};
        reply->is_complete = reply->finish != FINISH_NONE;
    }
    return TRUE;
}

const Protocol GEMINI_CONTENT = {"/models/{model}:streamGenerateContent?alt=sse", FRAMING_EVENTS,
                                 write_request, read_message, .ends_by_closing = TRUE};
