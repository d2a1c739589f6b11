#include "llm/reply.h"

#include "base/text.h"

#define THINK_OPEN "<think>"
#define THINK_CLOSE "</think>"

static void
draft_free(void *draft)
{
    g_string_free(draft, TRUE);
}

Reply *
reply_new(const Caller *caller, TextWatcher watcher, void *watcher_data)
{
    Reply *reply = g_new(Reply, 1);

    *reply =
        (Reply){.message = message_new(ROLE_ASSISTANT, NULL),
                .caller = caller,
                .watcher = watcher,
                .watcher_data = watcher_data,
                .reasoning = g_string_new(NULL),
                .held = g_string_new(NULL),
                .drafts = g_ptr_array_new_with_free_func(draft_free),
                .counts = json_object(),
                .calls_by_index = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL)};
    return reply;
}

void
reply_free(Reply *reply)
{
    message_free(reply->message);
    g_string_free(reply->reasoning, TRUE);
    g_string_free(reply->held, TRUE);
    g_hash_table_unref(reply->calls_by_index);
    g_ptr_array_unref(reply->drafts);
    json_decref(reply->counts);
    g_free(reply);
}

static void
tell_watcher(const Reply *reply)
{
    if (reply->watcher != NULL)
        reply->watcher(reply->message->text, reply->watcher_data);
}

static void
think(const Reply *reply, const char *text)
{
    if (!text_is_empty(text))
        event_send_text(reply->caller, ASKDB_EVENT_THINKING, text);
}

void
reply_add_reasoning(Reply *reply, const char *piece)
{
    if (piece == NULL)
        return;
    reply->bytes += strlen(piece);
    g_string_append(reply->reasoning, piece);
    think(reply, piece);
}

void
reply_discard_text(Reply *reply)
{
    g_string_truncate(reply->message->text, 0);
    tell_watcher(reply);
}

void
reply_set_text_aside(Reply *reply)
{
    think(reply, reply->message->text->str);
    reply_discard_text(reply);
}

/* Passes on the first @length held bytes, then drops @skip more. */
static void
release(Reply *reply, size_t length, size_t skip)
{
    g_autofree char *piece = g_strndup(reply->held->str, length);

    g_string_erase(reply->held, 0, (gssize)(length + skip));
    if (reply->is_in_think) {
        think(reply, piece);
        return;
    }
    if (reply->message->text->len == 0)
        g_strchug(piece);
    if (*piece != '\0') {
        g_string_append(reply->message->text, piece);
        tell_watcher(reply);
    }
}

static size_t
length_before_partial_tag(const GString *held)
{
    const char *last = strrchr(held->str, '<');

    return last && (g_str_has_prefix(THINK_CLOSE, last) || g_str_has_prefix(THINK_OPEN, last))
               ? (size_t)(last - held->str)
               : held->len;
}

void
reply_add_text(Reply *reply, const char *piece)
{
    const char *start;
    const char *close;

    if (text_is_empty(piece))
        return;
    reply->bytes += strlen(piece);
    g_string_append(reply->held, piece);
    for (start = reply->held->str; g_ascii_isspace(*start);)
        start++;
    if (!reply->has_left_think && !reply->is_in_think && reply->message->text->len == 0 &&
        g_str_has_prefix(start, THINK_OPEN)) {
        release(reply, 0, (size_t)(start - reply->held->str) + strlen(THINK_OPEN));
        reply->is_in_think = TRUE;
    }
    close = reply->has_left_think ? NULL : strstr(reply->held->str, THINK_CLOSE);
    if (close != NULL) {
        /* Some templates open the tag in the prompt, so all before its end was reasoning. */
        reply_set_text_aside(reply);
        reply->is_in_think = TRUE;
        release(reply, (size_t)(close - reply->held->str), strlen(THINK_CLOSE));
        reply->is_in_think = FALSE;
        reply->has_left_think = TRUE;
    }
    release(reply,
            reply->has_left_think ? reply->held->len : length_before_partial_tag(reply->held), 0);
}

void
reply_add_refusal(Reply *reply, const char *piece)
{
    if (text_is_empty(piece))
        return;
    reply->finish = FINISH_REFUSED;
    reply_add_text(reply, piece);
}

ToolCall *
reply_add_call(Reply *reply, const char *id, const char *name, const json_t *arguments)
{
    ToolCall *call = message_add_call(reply->message, id, name);
    g_autofree char *dumped = json_is_object(arguments) ? dump_json(arguments) : NULL;
    const char *text = dumped ? dumped : json_string_value(arguments);

    g_string_assign(call->arguments, text ? text : "");
    reply->bytes += call->arguments->len;
    return call;
}

void
reply_keep_part(Reply *reply, json_t *part)
{
    if (reply->message->parts == NULL)
        reply->message->parts = json_array();
    json_array_append(reply->message->parts, part);
    reply->bytes += json_dumpb(part, NULL, 0, JSON_COMPACT);
}

void
reply_end(Reply *reply)
{
    GString *text = reply->message->text;

    release(reply, reply->held->len, 0);
    g_string_truncate(text, strlen(g_strchomp(text->str)));
    if (reply->reasoning_key != NULL)
        json_object_set_new(reply->message->state, reply->reasoning_key,
                            json_string(reply->reasoning->str));
}
