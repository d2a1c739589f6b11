/* wire.h: small readers and writers that the wire protocols share. */
#pragma once

#include "llm/message.h"

gboolean member_is(const json_t *object, const char *key, const char *text);
/* A count of tokens, held to a range in which sums cannot overflow. */
gint64 member_count(const json_t *object, const char *key);

/* Servers reject a history in which a call has no name, or arguments other than an object. */
const char *tool_call_name(const ToolCall *call);
json_t *tool_call_arguments_object(const ToolCall *call);
const char *tool_call_arguments_text(const ToolCall *call);

/* As json_string(), whose check of UTF-8 costs more than all else that is done to a prompt. */
json_t *write_long_text(const GString *text);
/* Tools as Chat Completions and Ollama take them. */
json_t *write_function_tools(const json_t *tools);
/* The list under @key in the last of @turns, if that is @role's and @may_join; else in a new one.
 */
json_t *turns_extend(json_t *turns, const char *role, const char *key, gboolean may_join);
