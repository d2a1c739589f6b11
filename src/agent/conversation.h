/* conversation.h: earlier questions, and the readings that their user has chosen. With a store,
 * another process can go on with it. */
#pragma once

#include "base/answer.h"
#include "llm/message.h"
#include "store/store.h"

typedef struct {
    gint64 number; /* in the store, or 0 */
    /* Stored, so its members stay as they are: "rules" (a stamp of the database and its policy),
     * "question", "status", "text", "sql" (an array), "digest", "meanings" (labels by metric),
     * "options", "asked_metric", "remarks", "is_follow_up" and "at" (microseconds since 1970, which
     * rise with each turn; format 1 lacks it). */
    json_t *memory;
    /* What the model was told and said, so that a follow-up extends a prompt that the provider has
     * cached. NULL for a turn of another process, until it is needed. */
    GPtrArray *messages;
} Turn;

struct AskdbConversation {
    char *id;
    AskdbStore *store; /* or NULL */
    gint64 synced;     /* the last turn that was read from it */
    GPtrArray *turns;  /* of Turn, oldest first; a failed question is not among them */
    guint folded;      /* this many are shown to the model only in brief */
    gboolean has_lost_turns;
    gboolean has_just_failed;
    gboolean is_passing; /* its questions are neither remembered nor stored */
    json_t *readings;    /* by metric, when there is no store */
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(AskdbConversation, askdb_conversation_free)

/* Reads the turns that other processes have added, and drops those that were asked under other
 * @rules, whose values the model may not see now. Sets @has_dropped if there were any. */
gboolean conversation_sync(AskdbConversation *conversation, const char *rules,
                           gboolean *has_dropped, GError **error);
/* Before the first question: adds those of @memories, an array, that the store lacks. */
gboolean conversation_merge(AskdbConversation *conversation, const json_t *memories,
                            GError **error);
/* NULL before the first turn. */
const json_t *conversation_last_memory(const AskdbConversation *conversation);
/* @memory is NULL for a failure, and @messages where no model was asked. When the store fails,
 * this process still remembers the turn. */
gboolean conversation_add(AskdbConversation *conversation, const char *database,
                          const AskdbAnswer *answer, json_t *memory, GPtrArray *messages,
                          GError **error);

char *conversation_find_reading(const AskdbConversation *conversation, const char *database,
                                const char *metric, GError **error);
gboolean conversation_keep_reading(AskdbConversation *conversation, const char *database,
                                   const char *metric, const char *label, GError **error);
