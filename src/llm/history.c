#include "llm/history.h"

static void
add_text(GChecksum *sum, const char *text)
{
    /* With its NUL, so that neighbours cannot run together. */
    g_checksum_update(sum, (const guchar *)text, (gssize)strlen(text) + 1);
}

static char *
digest(const Message *message, const char *context)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);

    add_text(sum, context);
    add_text(sum, message_role_name(message));
    add_text(sum, message->text->str);
    add_text(sum, message->parts ? "as received" : "");
    for (guint i = 0; i < message->calls->len; i++) {
        const ToolCall *call = message->calls->pdata[i];

        add_text(sum, call->id);
        add_text(sum, call->arguments->str);
    }
    return g_strdup(g_checksum_get_string(sum));
}

char *
history_check(const Protocol *protocol, const ModelRequest *request)
{
    g_autofree char *tools = protocol->signs_history ? dump_json(request->tools) : NULL;
    char *context = g_strconcat(protocol->path, tools, NULL);

    for (guint i = 0; i < request->messages->len; i++) {
        Message *message = request->messages->pdata[i];
        g_autofree char *seal = message->parts ? digest(message, context) : NULL;

        if (g_strcmp0(seal, message->seal) != 0)
            g_clear_pointer(&message->parts, json_decref);
        if (protocol->signs_history) {
            g_autofree char *before = context;

            context = digest(message, before);
        }
    }
    return context;
}

void
history_seal(Message *reply, const char *context)
{
    /* Reasoning that led to nothing is refused as a turn of its own. */
    if (message_is_empty(reply) || json_array_size(reply->parts) == 0)
        g_clear_pointer(&reply->parts, json_decref);
    if (reply->parts != NULL)
        reply->seal = digest(reply, context);
}

gboolean
history_drop_reasoning(const ModelRequest *request)
{
    gboolean had_any = FALSE;

    for (guint i = 0; i < request->messages->len; i++) {
        Message *message = request->messages->pdata[i];

        if (json_object_del(message->state, "reasoning_details") == 0 || message->parts != NULL)
            had_any = TRUE;
        g_clear_pointer(&message->parts, json_decref);
    }
    return had_any;
}
