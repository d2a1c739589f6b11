/* A question's words seldom all lie in one table. So a table scores for each word that it has,
 * less for one that a table it joins has, and less again for one that its group has.
 * docs/search.md says how the weights were chosen. */
#include "catalog/search.h"

#include "catalog/search_words.h"

/* For a word. A table counts among its own neighbours, and in its own group. */
#define WEIGHT_NEIGHBOUR 1.0F
#define WEIGHT_GROUP 0.5F
#define WEIGHT_WHOLE_NAME 1.0F
/* Against the best score from words, which is 1. */
#define WEIGHT_MEANING 0.45F
#define WEIGHT_FAVOURED 0.5F
/* Of the whole score of a table's best neighbour, and of its group's best table. */
#define SHARE_OF_NEIGHBOUR 0.25F
#define SHARE_OF_GROUP 0.2F
/* A table with no good neighbour takes this much of its own score for one. */
#define SHARE_OF_SELF 0.7F

struct Search {
    const Schema *schema;
    WordIndex *words;
    Joins *joins;
    guint *groups; /* each table's, known by the place of its first table */
};

typedef struct {
    guint place;
    float score;
} Hit;

/* A group of most of the tables would tell nothing about any of them. */
static gboolean
is_telling(const Search *search, guint size)
{
    return size <= search->schema->tables->len / 2;
}

static void
group_by_joins(Search *search, guint first, GArray *members)
{
    g_array_append_val(members, first);
    search->groups[first] = first;
    for (guint i = 0; i < members->len; i++) {
        const GArray *neighbours =
            joins_neighbours(search->joins, g_array_index(members, guint, i));

        for (guint n = 0; n < neighbours->len; n++) {
            const guint place = g_array_index(neighbours, guint, n);

            if (search->groups[place] == G_MAXUINT) {
                search->groups[place] = first;
                g_array_append_val(members, place);
            }
        }
    }
    for (guint i = 0; !is_telling(search, members->len) && i < members->len; i++)
        search->groups[g_array_index(members, guint, i)] = g_array_index(members, guint, i);
}

/* A table's group is its schema; or else the tables that joins connect it with; or itself. */
static void
find_groups(Search *search)
{
    Table *const *tables = (Table *const *)search->schema->tables->pdata;
    const guint count = search->schema->tables->len;
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(guint));

    for (guint first = 0, end = 0; first < count; first = end) {
        while (end < count && g_str_equal(tables[end]->schema, tables[first]->schema))
            end++;
        for (guint place = first; place < end; place++)
            search->groups[place] = is_telling(search, end - first) ? first : G_MAXUINT;
    }
    for (guint place = 0; place < count; place++) {
        if (search->groups[place] == G_MAXUINT)
            group_by_joins(search, place, g_array_set_size(members, 0));
    }
}

Search *
search_new(const Schema *schema)
{
    Search *search = g_new(Search, 1);

    *search = (Search){schema, word_index_new(schema), joins_new(schema),
                       g_new(guint, schema->tables->len)};
    find_groups(search);
    return search;
}

void
search_free(Search *search)
{
    word_index_free(search->words);
    joins_free(search->joins);
    g_free(search->groups);
    g_free(search);
}

const Joins *
search_joins(const Search *search)
{
    return search->joins;
}

/* A sum, over the words, of the best match of each. */
typedef struct {
    float sum;
    float best; /* for @word */
    guint word;
} Tally;

typedef struct {
    Tally own;
    Tally nearby;
    Tally group; /* used in a group's first table */
} Tallies;

typedef struct {
    const Search *search;
    Tallies *tables;
    guint word;
} Count;

static void
offer(Tally *tally, guint word, float weight)
{
    const float best = tally->word == word ? tally->best : 0;

    if (weight > best)
        *tally = (Tally){tally->sum + weight - best, weight, word};
}

static void
count_word(const GArray *matches, void *data)
{
    Count *count = data;
    const guint word = ++count->word;

    for (guint i = 0; i < matches->len; i++) {
        const Match match = g_array_index(matches, Match, i);
        const GArray *neighbours = joins_neighbours(count->search->joins, match.place);

        offer(&count->tables[match.place].own, word, match.weight);
        offer(&count->tables[match.place].nearby, word, match.weight);
        offer(&count->tables[count->search->groups[match.place]].group, word, match.weight);
        for (guint n = 0; n < neighbours->len; n++)
            offer(&count->tables[g_array_index(neighbours, guint, n)].nearby, word, match.weight);
    }
}

static void
score_words(const Search *search, const char *text, float *scores)
{
    const guint table_count = search->schema->tables->len;
    g_autofree Tallies *tables = g_new0(Tallies, table_count);
    g_autoptr(GArray) named =
        word_index_match(search->words, text, count_word, &(Count){search, tables});
    float best = 0;

    for (guint i = 0; i < named->len; i++)
        scores[g_array_index(named, guint, i)] = WEIGHT_WHOLE_NAME;
    for (guint place = 0; place < table_count; place++) {
        scores[place] += tables[place].own.sum + WEIGHT_NEIGHBOUR * tables[place].nearby.sum +
                         WEIGHT_GROUP * tables[search->groups[place]].group.sum;
        best = MAX(best, scores[place]);
    }
    for (guint place = 0; best > 0 && place < table_count; place++)
        scores[place] /= best;
}

/* Each model has its own range of cosines, so they count from their mean up to their best. */
static void
add_meaning(const float *cosines, guint count, float *scores)
{
    double sum = 0;
    float best = -1;
    float mean;

    for (guint place = 0; place < count; place++) {
        sum += cosines[place];
        best = MAX(best, cosines[place]);
    }
    mean = (float)(sum / count);
    for (guint place = 0; place < count; place++) {
        if (cosines[place] >= mean)
            scores[place] +=
                WEIGHT_MEANING * (best > mean ? (cosines[place] - mean) / (best - mean) : 1);
    }
}

static int
compare_hits(const void *first, const void *second)
{
    const Hit *a = first;
    const Hit *b = second;

    return (a->score < b->score) - (a->score > b->score);
}

/* The sort is stable, so equals stay in the schema's order. */
static GArray *
keep_best(GArray *hits, size_t limit)
{
    g_array_sort(hits, compare_hits);
    return g_array_set_size(hits, (guint)MIN(hits->len, limit));
}

/* Of Hit: the best tables, once their neighbours and groups have shared their scores. */
static GArray *
spread(const Search *search, const float *scores, size_t limit)
{
    const guint count = search->schema->tables->len;
    g_autofree float *of_groups = g_new0(float, count);
    GArray *hits = g_array_new(FALSE, FALSE, sizeof(Hit));
    float to_beat = 0;

    for (guint place = 0; place < count; place++)
        of_groups[search->groups[place]] = MAX(of_groups[search->groups[place]], scores[place]);
    for (guint place = 0; place < count; place++) {
        const GArray *neighbours = joins_neighbours(search->joins, place);
        float nearby = SHARE_OF_SELF * scores[place];
        Hit hit = {place, scores[place] + SHARE_OF_GROUP * of_groups[search->groups[place]]};

        for (guint i = 0; i < neighbours->len; i++)
            nearby = MAX(nearby, scores[g_array_index(neighbours, guint, i)]);
        hit.score += SHARE_OF_NEIGHBOUR * nearby;
        if (hit.score > to_beat)
            g_array_append_val(hits, hit);
        if (hits->len / 2 >= limit)
            to_beat = g_array_index(keep_best(hits, limit), Hit, limit - 1).score;
    }
    return keep_best(hits, limit);
}

GPtrArray *
search_rank(const Search *search, const Evidence *evidence, size_t limit)
{
    const GPtrArray *tables = search->schema->tables;
    g_autofree float *scores = g_new0(float, tables->len);
    g_autofree gboolean *is_favoured = g_new0(gboolean, tables->len);
    g_autoptr(GArray) hits = NULL;
    GPtrArray *ranked = g_ptr_array_new();

    if (tables->len == 0)
        return ranked;
    score_words(search, evidence->text, scores);
    if (evidence->cosines != NULL)
        add_meaning(evidence->cosines, tables->len, scores);
    for (guint i = 0, place; evidence->favoured != NULL && i < evidence->favoured->len; i++) {
        if (joins_find_place(search->joins, evidence->favoured->pdata[i], &place) &&
            !is_favoured[place]) {
            is_favoured[place] = TRUE;
            scores[place] += WEIGHT_FAVOURED;
        }
    }
    hits = spread(search, scores, limit > 0 ? limit : tables->len);
    for (guint i = 0; i < hits->len; i++)
        g_ptr_array_add(ranked, tables->pdata[g_array_index(hits, Hit, i).place]);
    return ranked;
}
