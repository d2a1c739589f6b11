/* chat_completions.h: OpenAI's Chat Completions, as the many compatible servers speak it. */
#pragma once

#include "llm/model.h"

/* The parts that Ollama's own protocol shares. */
json_t *chat_completions_write_tools(const json_t *tools);
/* A call's arguments as an object. Servers reject a history with anything else. */
json_t *tool_call_arguments_object(const ToolCall *call);

char *chat_completions_diagnose(Model *model, Http *http, GError **error);
