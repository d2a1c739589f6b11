/* anthropic.c: Anthropic's Messages protocol.
 *
 * Thinking is left to the model's default, since each generation refuses another's way of
 * asking for it. */
#include "base/text.h"
#include "llm/faults.h"
#include "llm/wire.h"

/* Required, and it counts the thinking too. */
#define MAX_OUTPUT_TOKENS 16000

static json_t *
write_text(const GString *text)
{
    return json_pack("{ss so}", "type", "text", "text", write_long_text(text));
}

static void
write_blocks(json_t *content, const Message *message)
{
    if (message->parts != NULL) {
        json_array_extend(content, message->parts);
        return;
    }
    if (message->role == ROLE_TOOL) {
        json_array_append_new(content,
                              json_pack("{ss ss ss so*}", "type", "tool_result", "tool_use_id",
                                        message->call_id, "content", message->text->str, "is_error",
                                        message->is_failure ? json_true() : NULL));
        return;
    }
    if (!text_is_blank(message->text->str))
        json_array_append_new(content, write_text(message->text));
    for (guint i = 0; i < message->calls->len; i++) {
        const ToolCall *call = message->calls->pdata[i];

        json_array_append_new(content, json_pack("{ss ss ss so}", "type", "tool_use", "id",
                                                 call->id, "name", tool_call_name(call), "input",
                                                 tool_call_arguments_object(call)));
    }
}

/* The results of one reply's calls must share one user message. */
static json_t *
write_messages(const GPtrArray *messages)
{
    json_t *turns = json_array();

    for (guint i = 1; i < messages->len; i++) {
        const Message *message = messages->pdata[i];

        if (!message_is_empty(message))
            write_blocks(turns_extend(turns, message->role == ROLE_ASSISTANT ? "assistant" : "user",
                                      "content", TRUE),
                         message);
    }
    return turns;
}

static json_t *
write_tools(const json_t *tools)
{
    json_t *written = json_array();

    for (size_t i = 0; i < json_array_size(tools); i++) {
        const json_t *tool = json_array_get(tools, i);

        json_array_append_new(written,
                              json_pack("{ss ss* sO}", "name", member_string(tool, "name"),
                                        "description", member_string(tool, "description"),
                                        "input_schema", json_object_get(tool, "parameters")));
    }
    return written;
}

static json_t *
write_request(const Model *model, const ModelRequest *request)
{
    json_t *system = write_text(((const Message *)request->messages->pdata[0])->text);
    json_t *body =
        json_pack("{ss si s[o] so sb}", "model", model->name, "max_tokens", MAX_OUTPUT_TOKENS,
                  "system", system, "messages", write_messages(request->messages), "stream", TRUE);

    if (request->tools != NULL)
        json_object_set_new(body, "tools", write_tools(request->tools));
    /* One mark keeps the schema for other questions; the outer one follows this conversation. */
    if (model->extras & EXTRA_CACHE_CONTROL) {
        json_object_set_new(system, "cache_control", json_pack("{ss}", "type", "ephemeral"));
        json_object_set(body, "cache_control", json_object_get(system, "cache_control"));
    }
    model_write_temperature(model, body);
    return body;
}

/* Counts are totals so far, and one that is left out stands. */
static void
read_usage(Reply *reply, const json_t *usage)
{
    const char *name;
    json_t *count;

    json_object_foreach((json_t *)usage, name, count)
    {
        if (json_is_integer(count) && g_str_has_suffix(name, "put_tokens"))
            json_object_set(reply->counts, name, count);
    }
    reply->usage.cached_tokens = member_count(reply->counts, "cache_read_input_tokens");
    reply->usage.input_tokens = member_count(reply->counts, "input_tokens") +
                                member_count(reply->counts, "cache_creation_input_tokens") +
                                reply->usage.cached_tokens;
    reply->usage.output_tokens = member_count(reply->counts, "output_tokens");
}

/* A block's first piece and its later ones have the same members. */
static void
read_piece(Reply *reply, GString *draft, const json_t *piece)
{
    const char *text = member_string(piece, "text");
    const char *thinking = member_string(piece, "thinking");
    const char *arguments = member_string(piece, "partial_json");

    reply_add_text(reply, text);
    reply_add_reasoning(reply, thinking);
    reply->bytes += arguments ? strlen(arguments) : 0;
    g_string_append(draft, text ? text : thinking ? thinking : arguments ? arguments : "");
}

static void
start_block(Reply *reply, json_t *block)
{
    GString *draft;

    if (!json_is_object(block))
        return;
    draft = g_string_new(NULL);
    reply_keep_part(reply, block);
    g_ptr_array_add(reply->drafts, draft);
    read_piece(reply, draft, block);
}

static void
read_delta(Reply *reply, const json_t *event)
{
    const json_t *delta = json_object_get(event, "delta");
    const char *signature = member_string(delta, "signature");
    const size_t index = MIN((size_t)member_integer(event, "index"), reply->drafts->len - 1);

    if (reply->drafts->len == 0)
        return;
    read_piece(reply, reply->drafts->pdata[index], delta);
    if (signature != NULL) {
        reply->bytes += strlen(signature);
        json_object_set_new(json_array_get(reply->message->parts, index), "signature",
                            json_string(signature));
    }
}

static void
end_call(Reply *reply, json_t *block, const GString *draft)
{
    g_autoptr(json_t) streamed = draft->len > 0 ? json_string(draft->str) : NULL;
    const ToolCall *call =
        reply_add_call(reply, member_string(block, "id"), member_string(block, "name"),
                       streamed ? streamed : json_object_get(block, "input"));

    json_object_update_new(block,
                           json_pack("{ss ss so}", "id", call->id, "name", tool_call_name(call),
                                     "input", tool_call_arguments_object(call)));
}

static void
end_message(Reply *reply)
{
    g_autoptr(json_t) blocks = g_steal_pointer(&reply->message->parts);

    reply->message->parts = json_array();
    for (guint i = 0; i < reply->drafts->len; i++) {
        json_t *block = json_array_get(blocks, i);
        const GString *draft = reply->drafts->pdata[i];
        const gboolean is_text = member_is(block, "type", "text");

        if (is_text || member_is(block, "type", "thinking"))
            json_object_set_new(block, is_text ? "text" : "thinking", json_string(draft->str));
        else if (member_is(block, "type", "tool_use"))
            end_call(reply, block, draft);
        /* Models send blank text, which is then refused as input. */
        if (!is_text || !text_is_blank(draft->str))
            json_array_append(reply->message->parts, block);
    }
    if (reply->finish == FINISH_REFUSED)
        g_clear_pointer(&reply->message->parts, json_decref);
    reply->is_complete = TRUE;
}

static gboolean
read_stop(const Model *model, Reply *reply, const json_t *stop, GError **error)
{
    const char *reason = member_string(stop, "stop_reason");
    const char *why = member_string(json_object_get(stop, "stop_details"), "explanation");

    if (reason == NULL)
        return TRUE;
    if (g_str_equal(reason, "model_context_window_exceeded"))
        return fault_context("the reply reached its end", error);
    if (g_str_equal(reason, "pause_turn"))
        return fault_cut_off(model, error);
    if (g_str_equal(reason, "schema_enforcement_failed"))
        return fault_bad_call(reason, "", error);
    reply->finish = g_str_equal(reason, "max_tokens") ? FINISH_LENGTH : FINISH_STOP;
    if (g_str_equal(reason, "refusal")) {
        /* What came before it is the start of an answer that was withdrawn. */
        reply_set_text_aside(reply);
        reply_add_refusal(reply, text_is_blank(why) ? "The model declined to answer this." : why);
    }
    return TRUE;
}

/* From a server that does not stream. */
static gboolean
read_whole(const Model *model, Reply *reply, const json_t *message, GError **error)
{
    const json_t *content = json_object_get(message, "content");

    for (size_t i = 0; i < json_array_size(content); i++)
        start_block(reply, json_array_get(content, i));
    if (!read_stop(model, reply, message, error))
        return FALSE;
    end_message(reply);
    return TRUE;
}

static gboolean
read_message(const Model *model, const char *text, Reply *reply, GError **error)
{
    g_autoptr(json_t) event = parse_stream_message(model, text, error);

    if (event == NULL)
        return FALSE;
    read_usage(reply, json_object_get(json_object_get(event, "message"), "usage"));
    read_usage(reply, json_object_get(event, "usage"));
    if (member_is(event, "type", "message"))
        return read_whole(model, reply, event, error);
    if (member_is(event, "type", "message_delta"))
        return read_stop(model, reply, json_object_get(event, "delta"), error);
    if (member_is(event, "type", "content_block_start"))
        start_block(reply, json_object_get(event, "content_block"));
    else if (member_is(event, "type", "content_block_delta"))
        read_delta(reply, event);
    else if (member_is(event, "type", "message_stop"))
        end_message(reply);
    return TRUE;
}

const Protocol ANTHROPIC_MESSAGES = {"/messages", FRAMING_EVENTS, write_request, read_message,
                                     .signs_history = TRUE};
