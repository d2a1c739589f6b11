#include "query/finder.h"

#include "base/cancel.h"
#include "base/text.h"
#include "catalog/search.h"
#include "catalog/vectors.h"

#include <pthread.h>

/* After a failure, questions do not wait for the embedding model for this long. */
#define EMBEDDING_REST_SECONDS 60

/* Counted, so that a search can finish on the schema that it began with. */
typedef struct {
    Schema *schema;
    Search *search;
    pthread_mutex_t embedding; /* held by the thread that makes the vectors */
    _Atomic(Vectors *) vectors;
    atomic_int references;
} Index;

struct Finder {
    AskdbConfig *config;
    pthread_mutex_t lock; /* of what follows */
    Index *index;         /* or NULL */
    char *complaint;      /* the notice of the embedding model's last failure */
    gint64 rests_until;
};

static Index *
index_new(Schema *schema)
{
    Index *index = g_new(Index, 1);

    *index = (Index){schema_ref(schema), search_new(schema), PTHREAD_MUTEX_INITIALIZER, NULL, 1};
    return index;
}

static void
index_unref(Index *index)
{
    if (index == NULL || atomic_fetch_sub(&index->references, 1) > 1)
        return;
    vectors_free(index->vectors);
    pthread_mutex_destroy(&index->embedding);
    search_free(index->search);
    schema_unref(index->schema);
    g_free(index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Index, index_unref)

static Index *
get_index(Finder *finder, Schema *schema)
{
    Index *index;

    pthread_mutex_lock(&finder->lock);
    if (finder->index == NULL || finder->index->schema != schema) {
        index_unref(finder->index);
        finder->index = index_new(schema);
    }
    index = finder->index;
    atomic_fetch_add(&index->references, 1);
    pthread_mutex_unlock(&finder->lock);
    return index;
}

Finder *
finder_new(const AskdbConfig *config)
{
    Finder *finder = g_new(Finder, 1);

    *finder = (Finder){config_copy(config), PTHREAD_MUTEX_INITIALIZER};
    return finder;
}

void
finder_free(Finder *finder)
{
    if (finder == NULL)
        return;
    askdb_config_free(finder->config);
    pthread_mutex_destroy(&finder->lock);
    index_unref(finder->index);
    g_free(finder->complaint);
    g_free(finder);
}

static const Vectors *
get_vectors(Index *index, Embedder *embedder, size_t dimensions, const Caller *caller,
            GError **error)
{
    const Vectors *vectors = index->vectors;

    if (vectors != NULL)
        return vectors;
    /* Embedding can take minutes, so a thread that waits for it must stay cancellable. */
    while (pthread_mutex_trylock(&index->embedding) != 0) {
        event_send_progress(caller, "Waiting for the tables to be embedded", 0, 0);
        if (!cancel_sleep(caller->cancel, PROGRESS_INTERVAL_SECONDS, error))
            return NULL;
    }
    if (index->vectors == NULL)
        index->vectors = vectors_new(index->schema, embedder, dimensions, caller, error);
    vectors = index->vectors;
    pthread_mutex_unlock(&index->embedding);
    return vectors;
}

/* The question goes first: it is the cheap way to learn that the model is away. */
static float *
compare_meaning(const Finder *finder, Index *index, const char *text, const Caller *caller,
                GError **error)
{
    g_autoptr(Embedder) embedder = embedder_open(finder->config, caller, error);
    g_autoptr(GArray) question = embedder ? embedder_embed(embedder, &text, 1, error) : NULL;
    const Vectors *vectors =
        question ? get_vectors(index, embedder, question->len, caller, error) : NULL;

    if (vectors == NULL)
        return NULL;
    if (!vectors_match(vectors, embedder, question->len)) {
        fail(error, ERROR_PROVIDER, "Start askdb again.",
             "it is no longer the model that the tables were embedded with");
        return NULL;
    }
    return vectors_compare(vectors, (const float *)question->data);
}

static void
start_rest(Finder *finder, const GError *cause)
{
    pthread_mutex_lock(&finder->lock);
    g_free(finder->complaint);
    finder->complaint =
        g_strdup_printf("Tables are found by words alone, since the embedding model failed: %s. %s",
                        cause->message, error_hint(cause));
    finder->rests_until = deadline_after(EMBEDDING_REST_SECONDS);
    pthread_mutex_unlock(&finder->lock);
}

/* Whether the embedding model is resting; if so, the caller is told why. */
static gboolean
report_rest(Finder *finder, const Caller *caller)
{
    g_autofree char *notice = NULL;

    pthread_mutex_lock(&finder->lock);
    if (g_get_monotonic_time() < finder->rests_until)
        notice = g_strdup(finder->complaint);
    pthread_mutex_unlock(&finder->lock);
    if (notice != NULL)
        event_send_text(caller, ASKDB_EVENT_NOTICE, notice);
    return notice != NULL;
}

/* NULL when the search must do without. */
static float *
try_meaning(Finder *finder, Index *index, const char *text, const Caller *caller)
{
    g_autoptr(GError) cause = NULL;
    float *cosines;

    if (config_text(finder->config, SETTING_EMBEDDING_MODEL) == NULL || text_is_blank(text) ||
        report_rest(finder, caller))
        return NULL;
    cosines = compare_meaning(finder, index, text, caller, &cause);
    if (cosines == NULL && !error_is(cause, ERROR_CANCELLED)) {
        start_rest(finder, cause);
        report_rest(finder, caller);
    }
    return cosines;
}

GPtrArray *
finder_rank(Finder *finder, Schema *schema, const char *text, const GPtrArray *favoured,
            size_t limit, const Caller *caller, GError **error)
{
    g_autoptr(Index) index = get_index(finder, schema);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree float *cosines = try_meaning(finder, index, valid, caller);

    if (!cancel_check(caller->cancel, error))
        return NULL;
    return search_rank(index->search, &(Evidence){valid, favoured, cosines}, limit);
}

GPtrArray *
finder_connect(Finder *finder, Schema *schema, const GPtrArray *chosen, const Table *next)
{
    g_autoptr(Index) index = get_index(finder, schema);

    return joins_bridge(search_joins(index->search), chosen, next);
}
