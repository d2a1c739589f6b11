/* vectors.h: how near each table is to a question in meaning. Never changed once made, so any
 * thread. */
#pragma once

#include "db/schema.h"
#include "llm/embedding.h"

typedef struct Vectors Vectors;

/* From the cache, and from @embedder for the rest. It is sent names and comments, and nothing
 * of a hidden column. @dimensions is the length of its vectors. */
Vectors *vectors_new(const Schema *schema, Embedder *embedder, size_t dimensions,
                     const Caller *caller, GError **error);
void vectors_free(Vectors *vectors);

/* Whether they can be compared with what @embedder now makes. */
gboolean vectors_match(const Vectors *vectors, const Embedder *embedder, size_t dimensions);
/* The cosine of @question with each table. */
float *vectors_compare(const Vectors *vectors, const float *question);
