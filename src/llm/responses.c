/* responses.c: OpenAI's Responses protocol.
 *
 * OpenAI is told to store nothing, so each request carries the earlier output items, with
 * their encrypted reasoning. */
#include "base/text.h"
#include "llm/faults.h"
#include "llm/wire.h"

static void
write_assistant(json_t *input, const Message *message)
{
    const char *phase = message->calls->len > 0 ? "commentary" : "final_answer";

    if (message->parts != NULL) {
        json_array_extend(input, message->parts);
        return;
    }
    /* Without item ids, which would call for the reasoning that came with them. */
    if (message->text->len > 0)
        json_array_append_new(input, json_pack("{ss ss ss*}", "role", "assistant", "content",
                                               message->text->str, "phase",
                                               message->has_phase ? phase : NULL));
    for (guint i = 0; i < message->calls->len; i++) {
        const ToolCall *call = message->calls->pdata[i];

        json_array_append_new(input, json_pack("{ss ss ss ss}", "type", "function_call", "call_id",
                                               call->id, "name", tool_call_name(call), "arguments",
                                               tool_call_arguments_text(call)));
    }
}

static json_t *
write_input(const GPtrArray *messages)
{
    json_t *input = json_array();

    for (guint i = 1; i < messages->len; i++) {
        const Message *message = messages->pdata[i];

        if (message->role == ROLE_ASSISTANT)
            write_assistant(input, message);
        else if (message->role == ROLE_TOOL)
            json_array_append_new(input,
                                  json_pack("{ss ss ss}", "type", "function_call_output", "call_id",
                                            message->call_id, "output", message->text->str));
        else
            json_array_append_new(input, json_pack("{ss ss}", "role", message_role_name(message),
                                                   "content", message->text->str));
    }
    return input;
}

static json_t *
write_tools(const json_t *tools)
{
    json_t *written = json_array();

    for (size_t i = 0; i < json_array_size(tools); i++) {
        /* Left unsaid, "strict" is tried, and optional arguments come back filled in. */
        json_t *tool = json_pack("{ss sb}", "type", "function", "strict", FALSE);

        json_object_update(tool, json_array_get(tools, i));
        json_array_append_new(written, tool);
    }
    return written;
}

static json_t *
write_request(const Model *model, const ModelRequest *request)
{
    const GString *system = ((const Message *)request->messages->pdata[0])->text;
    json_t *body = json_pack("{ss* so so sb sb}", "model", model->name, "instructions",
                             write_long_text(system), "input", write_input(request->messages),
                             "stream", TRUE, "store", FALSE);

    if (request->tools != NULL)
        json_object_set_new(body, "tools", write_tools(request->tools));
    if (model->extras & EXTRA_INCLUDE)
        json_object_set_new(body, "include", json_pack("[s]", "reasoning.encrypted_content"));
    /* Leads the questions about one schema to the machine that has cached it. */
    if (model->extras & EXTRA_CACHE_KEY)
        json_object_set_new(body, "prompt_cache_key",
                            json_sprintf("askdb-%08x", g_string_hash(system)));
    model_write_temperature(model, body);
    return body;
}

static void
read_whole_text(Reply *reply, const json_t *content)
{
    for (size_t i = 0; i < json_array_size(content); i++) {
        reply_add_text(reply, member_string(json_array_get(content, i), "text"));
        reply_add_refusal(reply, member_string(json_array_get(content, i), "refusal"));
    }
}

/* A model may remark on its work in one message, and answer in the next. */
static void
start_message(Reply *reply, const json_t *item)
{
    if (reply->message->text->len == 0)
        return;
    if (member_is(item, "phase", "final_answer"))
        reply_set_text_aside(reply);
    else
        reply_add_text(reply, "\n\n");
}

static void
read_item(Reply *reply, json_t *item)
{
    if (member_is(item, "type", "function_call"))
        reply_add_call(reply, member_string(item, "call_id"), member_string(item, "name"),
                       json_object_get(item, "arguments"));
    if (member_is(item, "type", "message") && !reply->has_streamed_text) {
        start_message(reply, item);
        read_whole_text(reply, json_object_get(item, "content"));
    }
    if (member_string(item, "phase") != NULL)
        reply->message->has_phase = TRUE;
    reply_keep_part(reply, item);
}

/* The server cannot find reasoning that it neither stored nor gave out, and refuses reasoning
 * that nothing follows. */
static gboolean
can_replay(const json_t *items)
{
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i);

        if (member_is(item, "type", "reasoning") &&
            (member_string(item, "encrypted_content") == NULL || i + 1 == json_array_size(items)))
            return FALSE;
        if (member_is(item, "type", "function_call") &&
            (text_is_empty(member_string(item, "call_id")) ||
             text_is_empty(member_string(item, "name"))))
            return FALSE;
    }
    return TRUE;
}

static gboolean
read_end(const Model *model, const json_t *response, Reply *reply, GError **error)
{
    const json_t *output = json_object_get(response, "output");
    const json_t *usage = json_object_get(response, "usage");
    const json_t *shortfall = json_object_get(response, "incomplete_details");

    if (member_is(response, "status", "failed") || member_is(response, "status", "cancelled"))
        return fault_cut_off(model, error);
    if (reply->message->parts == NULL) {
        for (size_t i = 0; i < json_array_size(output); i++)
            read_item(reply, json_array_get(output, i));
    }
    if (!can_replay(reply->message->parts))
        g_clear_pointer(&reply->message->parts, json_decref);
    reply->usage =
        (Usage){member_count(usage, "input_tokens"), member_count(usage, "output_tokens"),
                member_count(json_object_get(usage, "input_tokens_details"), "cached_tokens")};
    reply->is_complete = TRUE;
    if (member_is(shortfall, "reason", "content_filter"))
        reply->finish = FINISH_FILTERED;
    else if (member_string(shortfall, "reason") || member_is(response, "status", "incomplete"))
        reply->finish = FINISH_LENGTH;
    else if (reply->finish == FINISH_NONE)
        reply->finish = FINISH_STOP;
    return TRUE;
}

static void
read_delta(Reply *reply, const char *type, const char *delta)
{
    if (g_str_equal(type, "response.output_text.delta")) {
        reply->has_streamed_text = TRUE;
        reply_add_text(reply, delta);
    } else if (g_str_equal(type, "response.refusal.delta")) {
        reply->has_streamed_text = TRUE;
        reply_add_refusal(reply, delta);
    } else if (g_str_has_prefix(type, "response.reasoning")) {
        reply_add_reasoning(reply, delta);
    }
}

static gboolean
read_message(const Model *model, const char *text, Reply *reply, GError **error)
{
    g_autoptr(json_t) event = parse_stream_message(model, text, error);
    const char *type = member_string(event, "type");
    const json_t *response = json_object_get(event, "response");
    json_t *item = json_object_get(event, "item");

    if (event == NULL)
        return FALSE;
    /* A server that does not stream sends the response in one piece. */
    if (type == NULL)
        return json_object_get(event, "output") == NULL || read_end(model, event, reply, error);
    if (g_str_equal(type, "response.failed")) {
        /* The rest of the response repeats the prompt, whose words must not be taken for it. */
        g_autoptr(json_t) problem = json_pack("{sO?}", "error", json_object_get(response, "error"));

        return fault_from_stream(model, problem, error);
    }
    if (g_str_equal(type, "response.completed") || g_str_equal(type, "response.incomplete"))
        return read_end(model, response, reply, error);
    if (g_str_equal(type, "response.output_item.done"))
        read_item(reply, item);
    else if (member_is(item, "type", "message") && reply->has_streamed_text)
        start_message(reply, item);
    else
        read_delta(reply, type, member_string(event, "delta"));
    return TRUE;
}

const Protocol OPENAI_RESPONSES = {"/responses", FRAMING_EVENTS, write_request, read_message};
