/* hub.h: download a model's files from Hugging Face, or from the mirror in HF_ENDPOINT. */
#pragma once

#include "llm/http.h"

/* A sentence-transformers model has these too: how its tokens' vectors become the text's. */
#define MODULES_FILE "modules.json"
#define POOLING_FOLDER "1_Pooling"
#define POOLING_FILE POOLING_FOLDER "/config.json"

char *hub_endpoint(GError **error);
/* Fetches what Ollama needs to import @repository into @folder. Files that are
 * there are kept, and a partial one is resumed. */
gboolean hub_download_model(const Caller *caller, const char *repository, const char *folder,
                            GError **error);
