/* local.h: the two providers that use Ollama.
 *
 * `ollama` uses what the user has set up. `local` also starts the server and
 * fetches the model. */
#pragma once

#include "llm/model.h"

/* From OLLAMA_HOST, spelled as Ollama takes it. */
char *ollama_default_url(void);

gboolean ollama_prepare(Model *model, const Caller *caller, GError **error);
char *ollama_diagnose(Model *model, const Caller *caller, GError **error);

gboolean local_prepare(Model *model, const Caller *caller, GError **error);
char *local_diagnose(Model *model, const Caller *caller, GError **error);
