/* vectors_cache.h: keep what a model made of each text, in a file that only its owner can read.
 *
 * The file is a run of records of one size: a text's digest, its value, and a checksum. Records
 * are only appended, so any number of processes can share it, and a damaged one counts as absent.
 */
#pragma once

#include <glib.h>

/* A larger file is started anew. */
#define MAX_VECTOR_CACHE_BYTES 500000000

typedef struct VectorCache VectorCache;

/* @model is the model's identity. Every value has @value_bytes. */
VectorCache *vector_cache_new(const char *model, size_t value_bytes);
void vector_cache_free(VectorCache *cache);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VectorCache, vector_cache_free)

/* Fills @values, which has room for each of @texts, which all differ. Returns the places, as
 * guint, of the texts that it does not have. */
GArray *vector_cache_read(const VectorCache *cache, const GPtrArray *texts, void *values);
/* Adds those of the same @texts and @values that are at @places. */
gboolean vector_cache_write(const VectorCache *cache, const GPtrArray *texts, const void *values,
                            const guint *places, guint count, GError **error);
