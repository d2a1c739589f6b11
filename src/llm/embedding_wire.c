#include "llm/embedding_wire.h"

#define GEMINI_PREFIX "models/"

static json_t *
write_openai(const char *model, json_t *texts)
{
    return json_pack("{ss sO ss}", "model", model, "input", texts, "encoding_format", "float");
}

/* Entries may come in any order. Some compatible servers number none of them. */
static const json_t *
find_openai(const json_t *reply, size_t index)
{
    const json_t *entries = json_object_get(reply, "data");

    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        const json_t *number = json_object_get(entry, "index");

        if ((json_is_integer(number) ? (size_t)json_integer_value(number) : i) == index)
            return json_object_get(entry, "embedding");
    }
    return NULL;
}

static json_t *
write_gemini(const char *model, json_t *texts)
{
    const char *prefix = g_str_has_prefix(model, GEMINI_PREFIX) ? "" : GEMINI_PREFIX;
    json_t *requests = json_array();

    for (size_t i = 0; i < json_array_size(texts); i++)
        json_array_append_new(requests,
                              json_pack("{ss+ s{s[{sO}]}}", "model", prefix, model, "content",
                                        "parts", "text", json_array_get(texts, i)));
    return json_pack("{so}", "requests", requests);
}

static const json_t *
find_gemini(const json_t *reply, size_t index)
{
    return json_object_get(json_array_get(json_object_get(reply, "embeddings"), index), "values");
}

static json_t *
write_ollama(const char *model, json_t *texts)
{
    return json_pack("{ss sO sb}", "model", model, "input", texts, "truncate", TRUE);
}

static const json_t *
find_ollama(const json_t *reply, size_t index)
{
    return json_array_get(json_object_get(reply, "embeddings"), index);
}

const EmbeddingWire *
embedding_wire_beside(const Protocol *protocol)
{
    static const EmbeddingWire OPENAI = {"/embeddings", write_openai, find_openai};
    static const EmbeddingWire GEMINI = {"/models/{model}:batchEmbedContents", write_gemini,
                                         find_gemini};
    static const EmbeddingWire OLLAMA = {"/api/embed", write_ollama, find_ollama};

    if (protocol == &CHAT_COMPLETIONS || protocol == &OPENAI_RESPONSES)
        return &OPENAI;
    if (protocol == &GEMINI_CONTENT)
        return &GEMINI;
    return protocol == &OLLAMA_CHAT ? &OLLAMA : NULL;
}
