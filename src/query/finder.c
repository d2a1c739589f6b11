#include "query/finder.h"

#include "base/cancel.h"
#include "catalog/search.h"

#include <pthread.h>

/* Counted, so that a search can finish on the schema that it began with. */
typedef struct {
    Schema *schema;
    Search *search;
    atomic_int references;
} Index;

struct Finder {
    pthread_mutex_t lock;
    Index *index; /* or NULL */
};

static void
index_unref(Index *index)
{
    if (index == NULL || atomic_fetch_sub(&index->references, 1) > 1)
        return;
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
        finder->index = g_new(Index, 1);
        *finder->index = (Index){schema_ref(schema), search_new(schema), 1};
    }
    index = finder->index;
    atomic_fetch_add(&index->references, 1);
    pthread_mutex_unlock(&finder->lock);
    return index;
}

Finder *
finder_new(const AskdbConfig *config G_GNUC_UNUSED)
{
    Finder *finder = g_new0(Finder, 1);

    pthread_mutex_init(&finder->lock, NULL);
    return finder;
}

void
finder_free(Finder *finder)
{
    if (finder == NULL)
        return;
    index_unref(finder->index);
    pthread_mutex_destroy(&finder->lock);
    g_free(finder);
}

GPtrArray *
finder_rank(Finder *finder, Schema *schema, const char *text, const GPtrArray *favoured,
            size_t limit, const Caller *caller, GError **error)
{
    g_autoptr(Index) index = get_index(finder, schema);
    g_autofree char *valid = g_utf8_make_valid(text, -1);

    if (!cancel_check(caller->cancel, error))
        return NULL;
    return search_rank(index->search, valid, favoured, limit);
}

GPtrArray *
finder_connect(Finder *finder, Schema *schema, const GPtrArray *chosen, const Table *next)
{
    g_autoptr(Index) index = get_index(finder, schema);

    return joins_bridge(search_joins(index->search), chosen, next);
}
