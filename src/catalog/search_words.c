#include "catalog/search_words.h"

#include "catalog/words.h"

#include <math.h>

typedef struct {
    guint place;
    float weight;
} Posting;

struct WordIndex {
    GHashTable *postings;
    guint table_count;
};

static void
add_text(WordIndex *index, guint place, const char *text, float weight)
{
    g_autoptr(GPtrArray) stems = words_stem(text ? text : "");

    for (guint i = 0; i < stems->len; i++) {
        GArray *list = g_hash_table_lookup(index->postings, stems->pdata[i]);

        if (list == NULL) {
            list = g_array_new(FALSE, FALSE, sizeof(Posting));
            g_hash_table_insert(index->postings, g_strdup(stems->pdata[i]), list);
        }
        if (list->len == 0 || g_array_index(list, Posting, list->len - 1).place != place)
            g_array_append_vals(list, &(Posting){place, 0}, 1);
        g_array_index(list, Posting, list->len - 1).weight += weight;
    }
}

WordIndex *
word_index_new(const Schema *schema)
{
    WordIndex *index = g_new(WordIndex, 1);

    *index = (WordIndex){
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref),
        schema->tables->len};
    for (guint i = 0; i < schema->tables->len; i++) {
        const Table *table = schema->tables->pdata[i];

        add_text(index, i, table->name, 3);
        add_text(index, i, table->comment, 1);
        for (guint c = 0; c < table->columns->len; c++) {
            const Column *column = table->columns->pdata[c];

            if (column->hidden_source == NULL) {
                add_text(index, i, column->name, 1);
                add_text(index, i, column->comment, 0.5F);
            }
        }
    }
    return index;
}

void
word_index_free(WordIndex *index)
{
    g_hash_table_unref(index->postings);
    g_free(index);
}

void
word_index_score(const WordIndex *index, const char *text, float *scores)
{
    g_autoptr(GPtrArray) stems = words_stem(text);

    for (guint i = 0; i < stems->len; i++) {
        const GArray *list = g_hash_table_lookup(index->postings, stems->pdata[i]);

        for (guint p = 0; list != NULL && p < list->len; p++) {
            const Posting *posting = &g_array_index(list, Posting, p);

            scores[posting->place] += logf(1 + (float)index->table_count / (float)list->len) *
                                      posting->weight / (posting->weight + 1);
        }
    }
}
