#include "llm/message.h"

#include "base/text.h"
#include "llm/wire.h"

#define BYTES_PER_TOKEN 3
#define TOKENS_PER_MESSAGE 8

static void
tool_call_free(void *item)
{
    ToolCall *call = item;

    g_free(call->id);
    g_free(call->name);
    g_string_free(call->arguments, TRUE);
    json_decref(call->state);
    g_free(call);
}

Message *
message_new(Role role, const char *text)
{
    Message *message = g_new(Message, 1);

    *message = (Message){role, g_string_new(text), g_ptr_array_new_with_free_func(tool_call_free),
                         json_object()};
    return message;
}

Message *
message_new_tool_result(const ToolCall *call, const char *text)
{
    Message *message = message_new(ROLE_TOOL, text);

    message->call_id = g_strdup(call->id);
    message->called_name = g_strdup(tool_call_name(call));
    message->is_id_made_up = call->is_id_made_up;
    return message;
}

void
message_free(Message *message)
{
    if (message == NULL)
        return;
    g_string_free(message->text, TRUE);
    g_ptr_array_unref(message->calls);
    json_decref(message->state);
    json_decref(message->parts);
    g_free(message->seal);
    g_free(message->call_id);
    g_free(message->called_name);
    g_free(message);
}

GPtrArray *
message_list_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)message_free);
}

ToolCall *
message_add_call(Message *message, const char *id, const char *name)
{
    ToolCall *call = g_new(ToolCall, 1);

    /* Nine letters and digits is the one form that every server takes back. */
    *call = (ToolCall){text_is_empty(id) ? g_strdup_printf("c%08x", g_random_int()) : g_strdup(id),
                       g_strdup(name ? name : ""), g_string_new(NULL), json_object(),
                       text_is_empty(id)};
    g_ptr_array_add(message->calls, call);
    return call;
}

gboolean
message_is_empty(const Message *message)
{
    return message->role == ROLE_ASSISTANT && message->calls->len == 0 &&
           text_is_blank(message->text->str);
}

const char *
message_role_name(const Message *message)
{
    static const char *const NAMES[] = {[ROLE_SYSTEM] = "system",
                                        [ROLE_USER] = "user",
                                        [ROLE_ASSISTANT] = "assistant",
                                        [ROLE_TOOL] = "tool"};

    return NAMES[message->role];
}

size_t
estimate_tokens(size_t bytes)
{
    return bytes / BYTES_PER_TOKEN;
}

size_t
messages_estimate_tokens(const GPtrArray *messages)
{
    size_t bytes = 0;

    for (guint i = 0; i < messages->len; i++) {
        const Message *message = messages->pdata[i];

        bytes += message->text->len;
        for (guint j = 0; j < message->calls->len; j++)
            bytes += ((const ToolCall *)message->calls->pdata[j])->arguments->len;
    }
    return estimate_tokens(bytes) + (size_t)messages->len * TOKENS_PER_MESSAGE;
}
