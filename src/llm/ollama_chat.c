/* ollama_chat.c: Ollama's own chat protocol.
 *
 * Its /v1 route cannot set the context size, and drops what does not fit without
 * a word. This one can be told to refuse instead. */
#include "llm/faults.h"
#include "llm/wire.h"

#define KEEP_LOADED "30m"
#define VARIED_TEMPERATURE 0.8

static json_t *
write_message(const Message *message)
{
    json_t *written = json_pack("{ss ss ss* ss*}", "role", message_role_name(message), "content",
                                message->text->str, "tool_name", message->called_name,
                                "tool_call_id", message->call_id);

    if (message->calls->len > 0)
        json_object_set_new(written, "tool_calls", json_array());
    for (guint i = 0; i < message->calls->len; i++) {
        const ToolCall *call = message->calls->pdata[i];

        json_array_append_new(json_object_get(written, "tool_calls"),
                              json_pack("{ss s{ss so}}", "id", call->id, "function", "name",
                                        tool_call_name(call), "arguments",
                                        tool_call_arguments_object(call)));
    }
    json_object_update(written, message->state);
    return written;
}

static json_t *
write_request(const Model *model, const ModelRequest *request)
{
    json_t *messages = json_array();
    /* The seed makes a varied reply repeatable too. A changed num_ctx reloads the model. */
    json_t *options =
        json_pack("{sI si sf si}", "num_ctx", (json_int_t)model->context_tokens, "num_predict",
                  request->max_tokens, "temperature",
                  MAX(model->temperature, request->wants_variety ? VARIED_TEMPERATURE : 0.0),
                  "seed", (int)request->messages->len);
    json_t *body = json_pack("{ss so so sb sb sb sb ss}", "model", model->name, "messages",
                             messages, "options", options, "stream", TRUE, "truncate", FALSE,
                             "shift", FALSE, "think", FALSE, "keep_alive", KEEP_LOADED);

    /* Ollama penalises repeated words by default, and SQL must repeat its names. */
    if (model->is_small)
        json_object_set_new(options, "repeat_penalty", json_real(1));
    if (request->ends_with_statement)
        json_object_set_new(options, "stop", json_pack("[s]", ";\n"));
    for (guint i = 0; i < request->messages->len; i++)
        json_array_append_new(messages, write_message(request->messages->pdata[i]));
    if (request->tools != NULL)
        json_object_set_new(body, "tools", write_function_tools(request->tools));
    return body;
}

static gboolean
read_message(const Model *model, const char *text, Reply *reply, GError **error)
{
    g_autoptr(json_t) chunk = parse_stream_message(model, text, error);
    const json_t *message = json_object_get(chunk, "message");
    const json_t *calls = json_object_get(message, "tool_calls");

    if (chunk == NULL)
        return FALSE;
    /* Some models cannot stop thinking, and need it back between their calls. */
    if (member_string(message, "thinking") != NULL)
        reply->reasoning_key = "thinking";
    reply_add_reasoning(reply, member_string(message, "thinking"));
    reply_add_text(reply, member_string(message, "content"));
    for (size_t i = 0; i < json_array_size(calls); i++) {
        const json_t *function = json_object_get(json_array_get(calls, i), "function");

        reply_add_call(reply, member_string(json_array_get(calls, i), "id"),
                       member_string(function, "name"), json_object_get(function, "arguments"));
    }
    if (!json_is_true(json_object_get(chunk, "done")))
        return TRUE;
    reply->is_complete = TRUE;
    reply->finish =
        g_strcmp0(member_string(chunk, "done_reason"), "length") == 0 ? FINISH_LENGTH : FINISH_STOP;
    reply->usage.input_tokens = member_count(chunk, "prompt_eval_count");
    reply->usage.output_tokens = member_count(chunk, "eval_count");
    /* An Ollama too old to know "truncate" cuts the prompt to just this size. */
    return reply->usage.input_tokens < (gint64)model->context_tokens ||
           fault_context("Ollama filled it and dropped the rest", error);
}

const Protocol OLLAMA_CHAT = {"/api/chat", FRAMING_LINES, write_request, read_message};
