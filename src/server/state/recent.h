/* recent.h: with Redis, a conversation's latest turns, for a replica whose store lacks them. */
#pragma once

#include "server/request.h"

gboolean recent_load(const Request *request, AskdbConversation *conversation, GError **error);
/* A failure is logged: the store has the turn. */
void recent_save(const Request *request, const AskdbConversation *conversation);
/* For a conversation that was deleted; with NULL, for all of the user's. */
gboolean recent_forget(const Request *request, const char *conversation, GError **error);
