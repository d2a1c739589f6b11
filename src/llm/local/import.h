/* import.h: hand a folder of model files to Ollama, through its API. */
#pragma once

#include "llm/model.h"

/* The names of the files that an import sends, sorted. */
GPtrArray *import_list_files(const char *folder);
/* Creates the Ollama model @name from @folder's safetensors or its GGUF file. A chat model's
 * safetensors are quantized; an embedding model is small already. */
gboolean import_folder(const Model *model, const Caller *caller, const char *folder,
                       const char *name, GError **error);
