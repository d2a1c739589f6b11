/* message.h: a conversation with a model, in no provider's form. */
#pragma once

#include "base/json.h"

typedef enum {
    ROLE_SYSTEM,
    ROLE_USER,
    ROLE_ASSISTANT,
    ROLE_TOOL,
} Role;

typedef struct {
    char *id;
    char *name;
    GString *arguments; /* as written, so perhaps not JSON */
    json_t *state;      /* members that the provider wants back on this call */
    gboolean is_id_made_up;
} ToolCall;

typedef struct {
    Role role;
    GString *text;
    GPtrArray *calls;    /* of ToolCall, from the assistant */
    json_t *state;       /* members that the provider wants back on this message */
    json_t *parts;       /* or the whole turn as it came, where the protocol wants that; */
    char *seal;          /* history.h says for how long */
    char *call_id;       /* the call that a tool message answers, */
    char *called_name;   /* and its tool */
    gboolean is_failure; /* that call failed */
    gboolean is_id_made_up;
    gboolean has_phase; /* OpenAI labelled its text, and wants a label back */
} Message;

Message *message_new(Role role, const char *text);
Message *message_new_tool_result(const ToolCall *call, const char *text);
void message_free(Message *message);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Message, message_free)
GPtrArray *message_list_new(void);

/* Makes up an id when @id is empty. */
ToolCall *message_add_call(Message *message, const char *id, const char *name);
/* An assistant's turn with no text and no calls, which most providers refuse as input. */
gboolean message_is_empty(const Message *message);
const char *message_role_name(const Message *message);

/* Errs on the high side for English, SQL and Chinese alike. */
size_t estimate_tokens(size_t bytes);
size_t messages_estimate_tokens(const GPtrArray *messages);
