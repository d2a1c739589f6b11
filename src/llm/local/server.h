/* server.h: find Ollama, or start one that stays warm after askdb exits. */
#pragma once

#include "llm/model.h"

/* The program on PATH, else the one that `make demo` put in the cache. */
char *ollama_find_program(GError **error);
/* Whether askdb could start a server at @model's address. */
gboolean ollama_can_start_at(const Model *model);
gboolean ollama_ensure_running(const Model *model, const Caller *caller, GError **error);
