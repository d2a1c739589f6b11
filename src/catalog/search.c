#include "catalog/search.h"

#include "catalog/search_words.h"

struct Search {
    const Schema *schema;
    WordIndex *words;
    Joins *joins;
};

typedef struct {
    guint place;
    float score;
} Hit;

Search *
search_new(const Schema *schema)
{
    Search *search = g_new(Search, 1);

    *search = (Search){schema, word_index_new(schema), joins_new(schema)};
    return search;
}

void
search_free(Search *search)
{
    word_index_free(search->words);
    joins_free(search->joins);
    g_free(search);
}

const Joins *
search_joins(const Search *search)
{
    return search->joins;
}

static int
compare_hits(const void *first, const void *second)
{
    const Hit *a = first;
    const Hit *b = second;

    return (a->score < b->score) - (a->score > b->score);
}

GPtrArray *
search_rank(const Search *search, const Evidence *evidence, size_t limit)
{
    const char *text = evidence->text;
    const GPtrArray *favoured = evidence->favoured;
    const GPtrArray *tables = search->schema->tables;
    g_autofree float *scores = g_new0(float, tables->len);
    g_autoptr(GArray) hits = g_array_new(FALSE, FALSE, sizeof(Hit));
    GPtrArray *ranked = g_ptr_array_new();
    guint place;

    word_index_score(search->words, text, scores);
    for (guint i = 0; favoured != NULL && i < favoured->len; i++) {
        if (joins_find_place(search->joins, favoured->pdata[i], &place))
            scores[place] += 5;
    }
    for (place = 0; place < tables->len; place++) {
        const GArray *neighbours = joins_neighbours(search->joins, place);
        float best = 0;

        for (guint i = 0; i < neighbours->len; i++)
            best = MAX(best, scores[g_array_index(neighbours, guint, i)]);
        if (scores[place] + best > 0)
            g_array_append_vals(hits, &(Hit){place, scores[place] + best / 2}, 1);
    }
    g_array_sort(hits, compare_hits);
    for (guint i = 0; i < hits->len && (limit == 0 || i < limit); i++)
        g_ptr_array_add(ranked, tables->pdata[g_array_index(hits, Hit, i).place]);
    return ranked;
}
