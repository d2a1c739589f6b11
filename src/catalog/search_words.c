/* BM25F: a word's counts in a table's fields are weighted and added up before they saturate.
 * docs/search.md says how the weights were chosen. */
#include "catalog/search_words.h"

#include "catalog/words.h"

#include <math.h>

typedef enum {
    FIELD_NAME,
    FIELD_SCHEMA,
    FIELD_COMMENT,
    FIELD_COLUMNS,
    FIELD_COLUMN_COMMENTS,
    FIELD_COUNT,
} Field;

static const struct {
    float weight;
    float dilution; /* BM25's b: how much less a word counts in a longer field */
} FIELDS[] = {
    [FIELD_NAME] = {2, 0.75F},
    [FIELD_SCHEMA] = {0.3F, 0},
    [FIELD_COMMENT] = {1, 0.4F},
    [FIELD_COLUMNS] = {1, 0.4F},
    [FIELD_COLUMN_COMMENTS] = {0.7F, 0.4F},
};

/* Below 1, since a question's rarest words are often values that match a name by chance. */
#define RARITY_POWER 0.7F

static const float ROLE_WEIGHTS[] = {
    [WORD_COMMON] = 0.1F, [WORD_OPERATION] = 0.3F, [WORD_DERIVED] = 0.7F, [WORD_PLAIN] = 1};
#define WEIGHT_PART 0.3F      /* "language" for countrylanguage */
#define WEIGHT_SHORTENED 0.2F /* "customer" for cust */
#define MIN_PART_BYTES 4
#define MIN_SHORTENED_BYTES 3
#define MAX_SHORTENED_BYTES 8

typedef struct {
    guint place;
    float count;
    gboolean is_in_name;
} Posting;

typedef struct {
    GArray *postings; /* by place */
    char *backward;   /* the stem's bytes in reverse */
    char stem[];
} Term;

struct WordIndex {
    guint table_count;
    guint *name_lengths; /* how many different stems each table's name has */
    GHashTable *terms;   /* by stem */
    GPtrArray *forward;  /* the stems, sorted */
    GPtrArray *backward; /* the reversed stems, sorted */
};

static void
term_free(void *item)
{
    Term *term = item;

    g_array_unref(term->postings);
    g_free(term->backward);
    g_free(term);
}

static Term *
get_term(WordIndex *index, const char *stem)
{
    Term *term = g_hash_table_lookup(index->terms, stem);

    if (term == NULL) {
        term = g_malloc(sizeof(Term) + strlen(stem) + 1);
        term->postings = g_array_new(FALSE, FALSE, sizeof(Posting));
        term->backward = g_strreverse(g_strdup(stem));
        memcpy(term->stem, stem, strlen(stem) + 1);
        g_hash_table_insert(index->terms, term->stem, term);
        g_ptr_array_add(index->forward, term->stem);
        g_ptr_array_add(index->backward, term->backward);
    }
    return term;
}

/* The terms of every table's fields, one after the other. */
typedef struct {
    WordIndex *index;
    GPtrArray *terms;
    guint (*lengths)[FIELD_COUNT];
} Reading;

static void
read_text(Reading *reading, guint place, Field field, const char *text)
{
    g_autoptr(GPtrArray) stems = text ? words_stem(text) : NULL;

    /* A table can be called "show" or "list". */
    if (field == FIELD_NAME && stems != NULL && stems->len == 0) {
        g_ptr_array_unref(stems);
        stems = words_split(text);
    }
    for (guint i = 0; stems != NULL && i < stems->len; i++) {
        g_ptr_array_add(reading->terms, get_term(reading->index, stems->pdata[i]));
        reading->lengths[place][field]++;
    }
}

static void
read_table(Reading *reading, guint place, const Table *table)
{
    read_text(reading, place, FIELD_NAME, table->name);
    read_text(reading, place, FIELD_SCHEMA, table->needs_schema ? table->schema : NULL);
    read_text(reading, place, FIELD_COMMENT, table->comment);
    for (Field field = FIELD_COLUMNS; field <= FIELD_COLUMN_COMMENTS; field++) {
        for (guint i = 0; i < table->columns->len; i++) {
            const Column *column = table->columns->pdata[i];

            if (column->hidden_source == NULL)
                read_text(reading, place, field,
                          field == FIELD_COLUMNS ? column->name : column->comment);
        }
    }
}

/* Of the tables that have the field, so that a few commented ones do not seem wordy. */
static float
average_length(const Reading *reading, Field field)
{
    double sum = 0;
    guint count = 0;

    for (guint place = 0; place < reading->index->table_count; place++) {
        sum += reading->lengths[place][field];
        count += reading->lengths[place][field] > 0;
    }
    return count > 0 ? (float)(sum / count) : 1;
}

static void
post(WordIndex *index, Term *term, guint place, Field field, float count)
{
    GArray *postings = term->postings;

    /* The name is read first, so a posting starts there if the name has the term at all. */
    if (postings->len == 0 || g_array_index(postings, Posting, postings->len - 1).place != place) {
        g_array_append_vals(postings, &(Posting){place, 0, field == FIELD_NAME}, 1);
        index->name_lengths[place] += field == FIELD_NAME;
    }
    g_array_index(postings, Posting, postings->len - 1).count += count;
}

static void
post_all(const Reading *reading)
{
    float averages[FIELD_COUNT];
    guint next = 0;

    for (Field field = 0; field < FIELD_COUNT; field++)
        averages[field] = average_length(reading, field);
    for (guint place = 0; place < reading->index->table_count; place++) {
        for (Field field = 0; field < FIELD_COUNT; field++) {
            const guint length = reading->lengths[place][field];
            const float excess = (float)length / averages[field] - 1;

            for (guint i = 0; i < length; i++)
                post(reading->index, reading->terms->pdata[next++], place, field,
                     FIELDS[field].weight / (1 + FIELDS[field].dilution * excess));
        }
    }
}

static int
compare_texts(const void *first, const void *second)
{
    return strcmp(*(char *const *)first, *(char *const *)second);
}

WordIndex *
word_index_new(const Schema *schema)
{
    const guint count = schema->tables->len;
    WordIndex *index = g_new(WordIndex, 1);
    g_autoptr(GPtrArray) terms = g_ptr_array_new();
    g_autofree void *lengths = g_new0(guint, (size_t)count * FIELD_COUNT);
    Reading reading = {index, terms, lengths};

    *index = (WordIndex){count, g_new0(guint, count),
                         g_hash_table_new_full(g_str_hash, g_str_equal, NULL, term_free),
                         g_ptr_array_new(), g_ptr_array_new()};
    for (guint place = 0; place < count; place++)
        read_table(&reading, place, schema->tables->pdata[place]);
    post_all(&reading);
    g_ptr_array_sort(index->forward, compare_texts);
    g_ptr_array_sort(index->backward, compare_texts);
    return index;
}

void
word_index_free(WordIndex *index)
{
    g_ptr_array_unref(index->forward);
    g_ptr_array_unref(index->backward);
    g_hash_table_unref(index->terms);
    g_free(index->name_lengths);
    g_free(index);
}

typedef struct {
    const WordIndex *index;
    GArray *matches;   /* of the word at hand */
    guint *name_words; /* how many of each table's the question has */
} Lookup;

static void
match_term(Lookup *lookup, const char *stem, float weight, gboolean is_whole)
{
    const Term *term = g_hash_table_lookup(lookup->index->terms, stem);
    const guint count = term ? term->postings->len : 0;
    const guint start = lookup->matches->len;
    const float odds = ((float)(lookup->index->table_count - count) + 0.5F) / ((float)count + 0.5F);
    const float worth = weight * powf(log1pf(odds), RARITY_POWER);

    g_array_set_size(lookup->matches, start + count);
    for (guint i = 0; i < count; i++) {
        const Posting *posting = &g_array_index(term->postings, Posting, i);

        g_array_index(lookup->matches, Match, start + i) =
            (Match){posting->place, worth * posting->count / (posting->count + 1)};
        lookup->name_words[posting->place] += is_whole && posting->is_in_name;
    }
}

static guint
find_first_after(const GPtrArray *sorted, const char *text)
{
    guint low = 0;

    for (guint high = sorted->len; low < high;) {
        const guint middle = low + (high - low) / 2;

        if (strcmp(sorted->pdata[middle], text) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The longer terms that start with @stem, or that end with it. */
static void
match_longer(Lookup *lookup, const char *stem, gboolean is_ending)
{
    const GPtrArray *sorted = is_ending ? lookup->index->backward : lookup->index->forward;
    g_autofree char *start = is_ending ? g_strreverse(g_strdup(stem)) : g_strdup(stem);

    for (guint i = find_first_after(sorted, start);
         i < sorted->len && g_str_has_prefix(sorted->pdata[i], start); i++) {
        g_autofree char *longer = g_strdup(sorted->pdata[i]);

        match_term(lookup, is_ending ? g_strreverse(longer) : longer, WEIGHT_PART, FALSE);
    }
}

static void
match_other_forms(Lookup *lookup, const char *stem)
{
    const size_t length = strlen(stem);

    if (g_ascii_isdigit(*stem))
        return;
    if (length >= MIN_PART_BYTES || is_unspaced(g_utf8_get_char(stem))) {
        match_longer(lookup, stem, FALSE);
        match_longer(lookup, stem, TRUE);
    }
    /* The stem of "country" is "countri", but countrycode keeps its y. */
    if (length >= MIN_PART_BYTES && stem[length - 1] == 'i') {
        g_autofree char *spelt = g_strdup_printf("%.*sy", (int)length - 1, stem);

        match_longer(lookup, spelt, FALSE);
    }
    /* Three bytes are also the first character of a Chinese pair. */
    for (size_t kept = MIN_SHORTENED_BYTES; kept < length && kept <= MAX_SHORTENED_BYTES; kept++) {
        g_autofree char *shortened = g_strndup(stem, kept);

        match_term(lookup, shortened, WEIGHT_SHORTENED, FALSE);
    }
}

GArray *
word_index_match(const WordIndex *index, const char *text, WordHandler on_word, void *data)
{
    g_autoptr(GArray) words = words_of_question(text);
    g_autoptr(GArray) matches = g_array_new(FALSE, FALSE, sizeof(Match));
    g_autofree guint *name_words = g_new0(guint, index->table_count);
    Lookup lookup = {index, matches, name_words};
    GArray *named = g_array_new(FALSE, FALSE, sizeof(guint));

    for (guint i = 0; i < words->len; i++) {
        const QuestionWord *word = &g_array_index(words, QuestionWord, i);

        g_array_set_size(matches, 0);
        match_term(&lookup, word->stem, ROLE_WEIGHTS[word->role], word->role != WORD_COMMON);
        if (word->role == WORD_PLAIN)
            match_other_forms(&lookup, word->stem);
        on_word(matches, data);
    }
    for (guint place = 0; place < index->table_count; place++) {
        if (name_words[place] > 0 && name_words[place] == index->name_lengths[place])
            g_array_append_val(named, place);
    }
    return named;
}
