/* embedding.h: turn texts into vectors with the model that `embedding_model` names. */
#pragma once

#include "base/event.h"
#include "base/settings.h"

/* With both at their limits, a reply still fits in what http.c keeps. */
#define MAX_EMBEDDING_BATCH 32
#define MAX_EMBEDDING_DIMENSIONS 4096
/* Longer texts are cut. At three tokens a character, this fits Gemini's 2,048. */
#define MAX_EMBEDDED_CHARACTERS 640

/* One thread uses it at a time. */
typedef struct Embedder Embedder;

/* "local" and "local:NAME" are the local provider's, and are fetched if need be. Any other name
 * is asked of the provider that answers the questions. Borrows @caller. */
Embedder *embedder_open(const AskdbConfig *config, const Caller *caller, GError **error);
void embedder_free(Embedder *embedder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Embedder, embedder_free)
/* Says what embedder_open() would find, without starting, fetching or embedding anything. */
char *embedder_diagnose(const AskdbConfig *config, const Caller *caller, GError **error);

/* Tells this model from others, whose vectors cannot be compared with its own. Holds no secret. */
const char *embedder_identity(const Embedder *embedder);
/* Floats: a vector for each of @texts, one after the other. An embedder's all have one length. */
GArray *embedder_embed(Embedder *embedder, const char *const *texts, guint count, GError **error);
