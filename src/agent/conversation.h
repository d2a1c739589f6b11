/* conversation.h: earlier questions, kept as the messages that were exchanged, so that a
 * follow-up extends a prompt that the provider has cached. */
#pragma once

#include "base/answer.h"
#include "llm/message.h"

struct AskdbConversation {
    char *id;
    GPtrArray *turns; /* of message lists, oldest first */
    GStrv options;    /* of the clarifying question that is open, or NULL */
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(AskdbConversation, askdb_conversation_free)

/* The option that @question picks by its number, or else @question. */
const char *conversation_resolve_reply(const AskdbConversation *conversation, const char *question);
/* Keeps @turn, ending with @last_words unless they are NULL. A failed question is forgotten. */
void conversation_remember(AskdbConversation *conversation, GPtrArray *turn,
                           const AskdbAnswer *answer, const char *last_words);
/* Drops the oldest turns until the rest fit. Returns whether any was dropped. */
gboolean conversation_trim(AskdbConversation *conversation, size_t max_tokens);
