/* chat_completions.c: OpenAI's Chat Completions, as the many compatible servers speak it. */
#include "base/text.h"
#include "llm/faults.h"
#include "llm/wire.h"

#define END_MARKER "[DONE]"
#define REASONING_CONTENT "reasoning_content"
#define MIN_OLLAMA_CONTEXT_TOKENS 2048

static json_t *
write_call(const ToolCall *call)
{
    json_t *written =
        json_pack("{ss ss s{ss ss}}", "id", call->id, "type", "function", "function", "name",
                  tool_call_name(call), "arguments", tool_call_arguments_text(call));

    json_object_update(written, call->state);
    return written;
}

static json_t *
write_message(const Message *message, gboolean needs_reasoning)
{
    const gboolean has_only_calls = message->calls->len > 0 && message->text->len == 0;
    json_t *written = json_pack("{ss so ss*}", "role", message_role_name(message), "content",
                                has_only_calls ? json_null() : write_long_text(message->text),
                                "tool_call_id", message->call_id);

    if (message->calls->len > 0)
        json_object_set_new(written, "tool_calls", json_array());
    for (guint i = 0; i < message->calls->len; i++)
        json_array_append_new(json_object_get(written, "tool_calls"),
                              write_call(message->calls->pdata[i]));
    if (message->role == ROLE_ASSISTANT && needs_reasoning)
        json_object_set_new(written, REASONING_CONTENT, json_string(""));
    json_object_update(written, message->state);
    return written;
}

/* DeepSeek, also when it is reached as a compatible server, wants the field on every turn. */
static gboolean
needs_reasoning_content(const Model *model, const GPtrArray *messages)
{
    for (guint i = 0; i < messages->len; i++) {
        if (json_object_get(((const Message *)messages->pdata[i])->state, REASONING_CONTENT))
            return TRUE;
    }
    return model->provider->wants_reasoning_back;
}

/* Only Ollama gets an output limit: reasoning models would spend it before they answer. */
static json_t *
write_request(const Model *model, const ModelRequest *request)
{
    const gboolean needs_reasoning = needs_reasoning_content(model, request->messages);
    json_t *messages = json_array();
    json_t *body =
        json_pack("{ss* so sb}", "model", model->name, "messages", messages, "stream", TRUE);

    for (guint i = 0; i < request->messages->len; i++)
        json_array_append_new(messages,
                              write_message(request->messages->pdata[i], needs_reasoning));
    if (request->tools != NULL)
        json_object_set_new(body, "tools", write_function_tools(request->tools));
    if (model->extras & EXTRA_STREAM_OPTIONS)
        json_object_set_new(body, "stream_options", json_pack("{sb}", "include_usage", TRUE));
    if (model->provider->is_ollama)
        json_object_update_new(
            body, json_pack("{si sf}", "max_tokens", request->max_tokens, "temperature", 0.0));
    model_write_temperature(model, body);
    return body;
}

/* Servers repeat, reuse and omit indexes, so a new id or a second name also starts a call. */
static ToolCall *
find_call(Reply *reply, const json_t *fragment, const char *name)
{
    const gint64 index = member_integer(fragment, "index");
    const char *id = member_string(fragment, "id");
    ToolCall *call = g_hash_table_lookup(reply->calls_by_index, &index);
    g_autoptr(json_t) whole = NULL;

    if (call != NULL && text_is_empty(id) && !text_is_empty(name))
        whole = json_loads(call->arguments->str, 0, NULL);
    if (call == NULL || whole != NULL || (!text_is_empty(id) && !g_str_equal(id, call->id))) {
        call = message_add_call(reply->message, id, name);
        g_hash_table_replace(reply->calls_by_index, g_memdup2(&index, sizeof index), call);
    } else if (*call->name == '\0' && name != NULL) {
        g_free(call->name);
        call->name = g_strdup(name);
    }
    return call;
}

static void
read_call(Reply *reply, const json_t *fragment)
{
    const json_t *function = json_object_get(fragment, "function");
    const json_t *arguments = json_object_get(function, "arguments");
    json_t *signature = json_object_get(fragment, "extra_content");
    ToolCall *call = find_call(reply, fragment, member_string(function, "name"));
    g_autofree char *dumped = json_is_object(arguments) ? dump_json(arguments) : NULL;
    const char *piece = dumped ? dumped : json_string_value(arguments);

    if (piece != NULL) {
        g_string_append(call->arguments, piece);
        reply->bytes += strlen(piece);
    }
    if (json_is_object(signature))
        json_object_set(call->state, "extra_content", signature);
}

/* Reasoning goes back under the name that it came with, since each server refuses another's. */
static void
read_reasoning(Reply *reply, const json_t *delta)
{
    const char *key = member_string(delta, REASONING_CONTENT) ? REASONING_CONTENT : "reasoning";
    json_t *details = json_object_get(delta, "reasoning_details");
    json_t *state = reply->message->state;

    if (member_string(delta, key) != NULL) {
        reply->reasoning_key = key;
        reply_add_reasoning(reply, member_string(delta, key));
    }
    if (json_array_size(details) > 0) {
        if (json_object_get(state, "reasoning_details") == NULL)
            json_object_set_new(state, "reasoning_details", json_array());
        json_array_extend(json_object_get(state, "reasoning_details"), details);
        reply->bytes += json_dumpb(details, NULL, 0, JSON_COMPACT);
    }
}

static void
read_delta(Reply *reply, const json_t *delta)
{
    const json_t *calls = json_object_get(delta, "tool_calls");

    read_reasoning(reply, delta);
    reply_add_text(reply, member_string(delta, "content"));
    reply_add_refusal(reply, member_string(delta, "refusal"));
    for (size_t i = 0; i < json_array_size(calls); i++)
        read_call(reply, json_array_get(calls, i));
}

static void
read_usage(Reply *reply, const json_t *usage)
{
    if (!json_is_object(usage))
        return;
    reply->usage =
        (Usage){member_count(usage, "prompt_tokens"), member_count(usage, "completion_tokens"),
                MAX(member_count(json_object_get(usage, "prompt_tokens_details"), "cached_tokens"),
                    member_count(usage, "prompt_cache_hit_tokens"))};
}

/* On this route Ollama cuts a prompt to its context's size, a power of two, and does not say so. */
static gboolean
check_prompt_is_whole(const Model *model, const json_t *chunk, GError **error)
{
    const gint64 tokens = member_count(json_object_get(chunk, "usage"), "prompt_tokens");

    if (!member_is(chunk, "system_fingerprint", "fp_ollama") ||
        tokens < MIN_OLLAMA_CONTEXT_TOKENS || (tokens & (tokens - 1)) != 0)
        return TRUE;
    return fail(error, ERROR_CONTEXT,
                "Raise OLLAMA_CONTEXT_LENGTH on that server, or use --provider ollama, which "
                "sets the size from context_tokens.",
                "Ollama at %s cut the prompt to %d tokens", model->origin, (int)tokens);
}

static gboolean
read_finish(const Model *model, Reply *reply, const char *reason, GError **error)
{
    if (text_is_empty(reason) || reply->finish == FINISH_REFUSED)
        return TRUE;
    if (g_str_equal(reason, "error") || g_str_equal(reason, "insufficient_system_resource"))
        return fault_cut_off(model, error);
    if (g_str_equal(reason, "length"))
        reply->finish = FINISH_LENGTH;
    else
        reply->finish = g_str_equal(reason, "content_filter") ? FINISH_FILTERED : FINISH_STOP;
    return TRUE;
}

static gboolean
read_message(const Model *model, const char *text, Reply *reply, GError **error)
{
    g_autoptr(json_t) chunk = NULL;
    const json_t *choice;
    const json_t *groq;
    const json_t *whole;

    if (g_str_has_prefix(text, END_MARKER)) {
        reply->is_complete = TRUE;
        return TRUE;
    }
    chunk = parse_stream_message(model, text, error);
    if (chunk == NULL)
        return FALSE;
    choice = json_array_get(json_object_get(chunk, "choices"), 0);
    groq = json_object_get(chunk, "x_groq");
    if (member_string(groq, "error") != NULL)
        return fault_from_stream(model, groq, error);
    /* A server that does not stream sends the turn in one piece, with no end marker. */
    whole = json_object_get(choice, "delta") ? NULL : json_object_get(choice, "message");
    reply->is_complete = json_is_object(whole);
    read_delta(reply, reply->is_complete ? whole : json_object_get(choice, "delta"));
    read_usage(reply, json_object_get(groq, "usage"));
    read_usage(reply, json_object_get(chunk, "usage"));
    if (reply->is_complete && reply->finish == FINISH_NONE)
        reply->finish = FINISH_STOP;
    return check_prompt_is_whole(model, chunk, error) &&
           read_finish(model, reply, member_string(choice, "finish_reason"), error);
}

const Protocol CHAT_COMPLETIONS = {"/chat/completions", FRAMING_EVENTS, write_request,
                                   read_message};
