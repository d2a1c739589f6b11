/* ollama.h: the parts of Ollama's API that manage models. */
#pragma once

#include "llm/model.h"

/* Fails unless an Ollama answers. */
char *ollama_version(const Model *model, const Caller *caller, GError **error);
/* If Ollama has @name, sets @is_found and makes it @model's, with its context and abilities. */
gboolean ollama_adopt(Model *model, const Caller *caller, const char *name, gboolean *is_found,
                      GError **error);
/* Runs a pull or a create, and reports its progress as @label. Ollama's own complaint
 * is ERROR_PROVIDER, in its own words. Takes @request. */
gboolean ollama_run_job(const Model *model, const Caller *caller, const char *path, json_t *request,
                        const char *label, GError **error);
