#include "agent/conversation.h"

#include "base/text.h"

AskdbConversation *
askdb_conversation_new(const char *id)
{
    AskdbConversation *conversation = g_new0(AskdbConversation, 1);

    conversation->id = text_is_empty(id) ? g_uuid_string_random() : g_utf8_make_valid(id, -1);
    conversation->turns = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    return conversation;
}

void
askdb_conversation_free(AskdbConversation *conversation)
{
    if (conversation == NULL)
        return;
    g_free(conversation->id);
    g_ptr_array_unref(conversation->turns);
    g_strfreev(conversation->options);
    g_free(conversation);
}

const char *
conversation_resolve_reply(const AskdbConversation *conversation, const char *question)
{
    guint64 number = 0;

    return conversation->options != NULL &&
                   g_ascii_string_to_unsigned(question, 10, 1, g_strv_length(conversation->options),
                                              &number, NULL)
               ? conversation->options[number - 1]
               : question;
}

/* A run can end between a call and its result, and no provider takes such a history. */
static void
answer_open_calls(GPtrArray *turn)
{
    guint asker = turn->len - 1;
    const GPtrArray *calls;

    while (((const Message *)turn->pdata[asker])->role == ROLE_TOOL)
        asker--;
    calls = ((const Message *)turn->pdata[asker])->calls;
    for (guint i = turn->len - 1 - asker; i < calls->len; i++) {
        Message *result = message_new_tool_result(calls->pdata[i], "This call was not run.");

        result->is_failure = TRUE;
        g_ptr_array_add(turn, result);
    }
}

void
conversation_remember(AskdbConversation *conversation, GPtrArray *turn, const AskdbAnswer *answer,
                      const char *last_words)
{
    Message *last;

    if (answer->status == ASKDB_STATUS_FAILED)
        return;
    answer_open_calls(turn);
    last = turn->pdata[turn->len - 1];
    if (last_words != NULL && last->role == ROLE_ASSISTANT)
        g_string_assign(last->text, last_words);
    else if (last_words != NULL)
        g_ptr_array_add(turn, message_new(ROLE_ASSISTANT, last_words));
    g_ptr_array_add(conversation->turns, g_ptr_array_ref(turn));
    g_clear_pointer(&conversation->options, g_strfreev);
    if (answer->options->len > 0)
        conversation->options = g_new0(char *, answer->options->len + 1);
    for (guint i = 0; i < answer->options->len; i++)
        conversation->options[i] = g_strdup(answer->options->pdata[i]);
}

gboolean
conversation_trim(AskdbConversation *conversation, size_t max_tokens)
{
    guint dropped = conversation->turns->len;
    size_t tokens = 0;

    for (; dropped > 0; dropped--) {
        tokens += messages_estimate_tokens(conversation->turns->pdata[dropped - 1]);
        if (tokens > max_tokens)
            break;
    }
    g_ptr_array_remove_range(conversation->turns, 0, dropped);
    return dropped > 0;
}
