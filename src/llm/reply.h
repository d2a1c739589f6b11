/* reply.h: a model's reply as it arrives, with its reasoning kept apart from its text. */
#pragma once

#include "base/event.h"
#include "llm/message.h"

#define MAX_REPLY_BYTES 4000000
#define MAX_REPLY_CALLS 1000

typedef enum {
    FINISH_NONE, /* not yet */
    FINISH_STOP,
    FINISH_LENGTH,
    FINISH_FILTERED,
    FINISH_REFUSED,
} Finish;

/* Follows the text of the reply. It grows, or starts again from nothing when what
 * came so far turns out to be reasoning, or its stream was cut. */
typedef void (*TextWatcher)(const GString *text, void *data);

typedef struct {
    Message *message;
    Usage usage;
    Finish finish;
    gboolean is_complete;      /* the end marker came */
    const char *reasoning_key; /* where the provider wants its reasoning back, if it does */

    const Caller *caller;
    TextWatcher watcher;
    void *watcher_data;
    size_t bytes;
    GString *reasoning;
    GString *held; /* text that may be the start of a think tag */
    gboolean is_in_think;
    gboolean has_left_think;

    /* For the protocols' own use. */
    GHashTable *calls_by_index;
    GPtrArray *drafts; /* of GString: what has come of each of the message's parts */
    json_t *counts;    /* of tokens, by the provider's names */
    gboolean has_streamed_text;
} Reply;

Reply *reply_new(const Caller *caller, TextWatcher watcher, void *watcher_data);
void reply_free(Reply *reply);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reply, reply_free)

/* Each takes NULL as nothing. Text may hold think tags, split anywhere. */
void reply_add_text(Reply *reply, const char *piece);
void reply_add_reasoning(Reply *reply, const char *piece);
void reply_add_refusal(Reply *reply, const char *piece);
/* A whole call. @arguments is their text, or an object. */
ToolCall *reply_add_call(Reply *reply, const char *id, const char *name, const json_t *arguments);
/* Adds @part to what the provider gets back. */
void reply_keep_part(Reply *reply, json_t *part);
/* The text so far was not the answer, and counts as reasoning. */
void reply_set_text_aside(Reply *reply);
/* Releases what was held back. */
void reply_end(Reply *reply);
void reply_discard_text(Reply *reply);
