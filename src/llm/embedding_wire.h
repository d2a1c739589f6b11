/* embedding_wire.h: the embedding route that stands beside each chat protocol. */
#pragma once

#include "llm/model.h"

typedef struct {
    const char *path; /* under the base URL; {model} stands for the name */
    json_t *(*write_request)(const char *model, json_t *texts);
    /* The numbers of the text at @index, or NULL. */
    const json_t *(*find_vector)(const json_t *reply, size_t index);
} EmbeddingWire;

/* NULL for a protocol that has none. */
const EmbeddingWire *embedding_wire_beside(const Protocol *protocol);
