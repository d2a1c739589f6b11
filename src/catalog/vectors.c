/* Numbers are kept as bytes: a search reads every vector, so their size is its time. */
#include "catalog/vectors.h"

#include "base/text.h"
#include "catalog/vectors_cache.h"
#include "catalog/words.h"

#include <math.h>

/* Vectors are padded to a multiple of this, which the compiler turns into SIMD even at -O2. */
#define BLOCK 64

typedef struct {
    float scale; /* gives the numbers a length of 1 */
    gint8 numbers[];
} Vector;

struct Vectors {
    char *model;
    size_t dimensions;
    size_t padded;
    GArray *distinct; /* of Vector: one for each different text */
    GArray *places;   /* of guint: each table's among those */
};

static void
append_words(GString *text, const char *name)
{
    g_autofree char *spaced = words_space(name);

    g_string_append(text, spaced);
}

/* Comments come last, since a long text is cut. */
static char *
describe(const Table *table)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) comments = g_string_new(NULL);
    const char *separator = ": ";

    if (table->needs_schema) {
        append_words(text, table->schema);
        g_string_append(text, ", ");
    }
    append_words(text, table->name);
    if (table->comment != NULL) {
        g_autofree char *comment = text_clip_line(table->comment, MAX_EMBEDDED_CHARACTERS / 3);

        g_string_append_printf(text, " (%s)", comment);
    }
    for (guint i = 0; i < table->columns->len; i++) {
        const Column *column = table->columns->pdata[i];

        if (column->hidden_source != NULL)
            continue;
        append_words(g_string_append(text, separator), column->name);
        separator = ", ";
        if (column->comment != NULL)
            g_string_append_printf(comments, ". %s", column->comment);
    }
    return text_clip_line(g_string_append(text, comments->str)->str, MAX_EMBEDDED_CHARACTERS);
}

/* Partitions and shards aside, few tables share a text; but the cache takes each only once. */
static GPtrArray *
describe_all(const Schema *schema, GArray *places)
{
    GPtrArray *texts = g_ptr_array_new_full(schema->tables->len, g_free);
    g_autoptr(GHashTable) slots = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < schema->tables->len; i++) {
        g_autofree char *text = describe(schema->tables->pdata[i]);
        void **slot = g_hash_table_lookup(slots, text);

        if (slot == NULL) {
            slot = &texts->pdata[texts->len];
            g_hash_table_insert(slots, text, slot);
            g_ptr_array_add(texts, g_steal_pointer(&text));
        }
        g_array_append_vals(places, &(guint){(guint)(slot - texts->pdata)}, 1);
    }
    return texts;
}

static size_t
vector_bytes(const Vectors *vectors)
{
    return sizeof(Vector) + vectors->padded;
}

static Vector *
vector_at(const Vectors *vectors, size_t place)
{
    return (Vector *)(vectors->distinct->data + place * vector_bytes(vectors));
}

static void
quantize(Vector *vector, const float *numbers, size_t dimensions)
{
    float largest = FLT_MIN;
    int squares = 0;

    for (size_t i = 0; i < dimensions; i++)
        largest = fmaxf(largest, fabsf(numbers[i]));
    for (size_t i = 0; i < dimensions; i++) {
        vector->numbers[i] = (gint8)lrintf(numbers[i] / largest * G_MAXINT8);
        squares += vector->numbers[i] * vector->numbers[i];
    }
    vector->scale = squares > 0 ? 1 / sqrtf((float)squares) : 0;
}

static gboolean
embed_batch(Vectors *vectors, Embedder *embedder, const GPtrArray *texts, const guint *places,
            guint count, GError **error)
{
    const char *batch[MAX_EMBEDDING_BATCH];
    g_autoptr(GArray) numbers = NULL;

    for (guint i = 0; i < count; i++)
        batch[i] = texts->pdata[places[i]];
    numbers = embedder_embed(embedder, batch, count, error);
    for (guint i = 0; numbers != NULL && i < count; i++)
        quantize(vector_at(vectors, places[i]),
                 &g_array_index(numbers, float, i * vectors->dimensions), vectors->dimensions);
    return numbers != NULL;
}

static void
report_unsaved(const Caller *caller, const GError *cause)
{
    g_autofree char *notice = g_strdup_printf("The tables will be embedded again next time: %s. %s",
                                              cause->message, error_hint(cause));

    event_send_text(caller, ASKDB_EVENT_NOTICE, notice);
}

/* Each batch is saved as it comes, so that an interrupted run loses little. */
static gboolean
fill(Vectors *vectors, Embedder *embedder, const GPtrArray *texts, const Caller *caller,
     GError **error)
{
    g_autofree char *identity = g_strdup_printf("%s %zu", vectors->model, vectors->dimensions);
    g_autoptr(VectorCache) cache = vector_cache_new(identity, vector_bytes(vectors));
    g_autoptr(GArray) missing = vector_cache_read(cache, texts, vectors->distinct->data);
    g_autoptr(GError) unsaved = NULL;

    for (guint done = 0; done < missing->len; done += MAX_EMBEDDING_BATCH) {
        const guint *places = &g_array_index(missing, guint, done);
        const guint count = MIN(missing->len - done, MAX_EMBEDDING_BATCH);
        g_autofree char *label = g_strdup_printf("Embedding tables: %u of %u", done, missing->len);

        event_send_progress(caller, label, 0, 0);
        if (!embed_batch(vectors, embedder, texts, places, count, error))
            return FALSE;
        if (unsaved == NULL &&
            !vector_cache_write(cache, texts, vectors->distinct->data, places, count, &unsaved))
            report_unsaved(caller, unsaved);
    }
    return TRUE;
}

Vectors *
vectors_new(const Schema *schema, Embedder *embedder, size_t dimensions, const Caller *caller,
            GError **error)
{
    Vectors *vectors = g_new(Vectors, 1);
    g_autoptr(GPtrArray) texts = NULL;

    *vectors = (Vectors){g_strdup(embedder_identity(embedder)), dimensions,
                         (dimensions + BLOCK - 1) / BLOCK * BLOCK,
                         .places = g_array_new(FALSE, FALSE, sizeof(guint))};
    texts = describe_all(schema, vectors->places);
    vectors->distinct =
        g_array_set_size(g_array_new(FALSE, TRUE, (guint)vector_bytes(vectors)), texts->len);
    if (!fill(vectors, embedder, texts, caller, error))
        g_clear_pointer(&vectors, vectors_free);
    return vectors;
}

void
vectors_free(Vectors *vectors)
{
    if (vectors == NULL)
        return;
    g_free(vectors->model);
    g_array_unref(vectors->distinct);
    g_array_unref(vectors->places);
    g_free(vectors);
}

gboolean
vectors_match(const Vectors *vectors, const Embedder *embedder, size_t dimensions)
{
    return vectors->dimensions == dimensions &&
           g_str_equal(vectors->model, embedder_identity(embedder));
}

/* Processors multiply and add 16-bit numbers in one step, so the question's are widened once. */
static float
dot(const gint16 *question, const Vector *vector, size_t padded)
{
    int sum = 0;

    for (size_t block = 0; block < padded; block += BLOCK) {
        const gint16 *a = question + block;
        const gint8 *b = vector->numbers + block;

        for (size_t i = 0; i < BLOCK; i++)
            sum += a[i] * (gint16)b[i];
    }
    return (float)sum * vector->scale;
}

float *
vectors_compare(const Vectors *vectors, const float *question)
{
    g_autofree Vector *asked = g_malloc0(vector_bytes(vectors));
    g_autofree gint16 *wide = g_new0(gint16, vectors->padded);
    float *cosines = g_new(float, vectors->places->len);

    quantize(asked, question, vectors->dimensions);
    for (size_t i = 0; i < vectors->dimensions; i++)
        wide[i] = (gint16)asked->numbers[i];
    for (guint i = 0; i < vectors->places->len; i++) {
        const Vector *vector = vector_at(vectors, g_array_index(vectors->places, guint, i));

        cosines[i] = asked->scale * dot(wide, vector, vectors->padded);
    }
    return cosines;
}
