#include "knowledge/phrases.h"

#include "catalog/words.h"

/* Chinese may put it between any modifier and its noun. */
#define OPTIONAL_PARTICLE U'的'

struct Phrases {
    GHashTable *values;
    GHashTable *openings; /* the hashes of every key's first terms, so that a search stops early */
};

static size_t
length_without_inflection(const char *word)
{
    static const char *const ENDINGS[] = {"ings", "ing", "ed", "es", "s", "e"};
    size_t length = strlen(word);

    for (size_t i = 0; i < G_N_ELEMENTS(ENDINGS); i++) {
        if (length > strlen(ENDINGS[i]) + 1 && g_str_has_suffix(word, ENDINGS[i])) {
            length -= strlen(ENDINGS[i]);
            return length - (i < 3 && word[length - 1] == word[length - 2]);
        }
    }
    return length;
}

/* The stemmer also drops suffixes that change the meaning: it would take "conversations" for
 * "conversion". So it is followed only as far as an inflection goes. */
static char *
uninflect(const char *word)
{
    g_autoptr(GPtrArray) stems = words_stem(word);
    const size_t kept = length_without_inflection(word);
    char *term;
    size_t length;

    if (stems->len != 1 || !g_str_is_ascii(word))
        return g_strdup(word);
    term = strlen(stems->pdata[0]) >= kept ? g_strdup(stems->pdata[0]) : g_strndup(word, kept);
    length = strlen(term);
    /* It leaves the plural on abbreviations, such as SKUs. */
    if (length > 2 && term[length - 1] == 's' && term[length - 2] != 's')
        term[length - 1] = '\0';
    return term;
}

static void
add_words(GPtrArray *terms, const char *start, const char *end)
{
    g_autofree char *text = g_strndup(start, (gsize)(end - start));
    g_autofree char *spaced = words_space(text);
    g_autofree char *folded = words_fold(spaced);

    for (char *word = folded, *next; *word != '\0'; word = next + (*next == ' ')) {
        const gunichar first = g_utf8_get_char(word);
        g_autofree char *whole = NULL;

        next = is_unspaced(first) ? g_utf8_next_char(word) : word + strcspn(word, " ");
        whole = g_strndup(word, (gsize)(next - word));
        if (next > word && first != OPTIONAL_PARTICLE)
            g_ptr_array_add(terms, is_unspaced(first) ? g_steal_pointer(&whole) : uninflect(whole));
    }
}

static gboolean
is_pause(const char *at)
{
    if (*at == '.')
        return !g_ascii_isalnum(at[1]);
    return g_utf8_strchr(",;:?!，；：？！。、", -1, g_utf8_get_char(at)) != NULL;
}

GPtrArray *
terms_of(const char *text)
{
    GPtrArray *terms = g_ptr_array_new_null_terminated(1, g_free, TRUE);

    while (*text != '\0') {
        const char *start = text;
        const guint before = terms->len;

        while (*text != '\0' && !is_pause(text))
            text = g_utf8_next_char(text);
        add_words(terms, start, text);
        if (before > 0 && terms->len > before)
            g_ptr_array_insert(terms, (gint)before, g_strdup(TERM_PAUSE));
        if (*text != '\0')
            text = g_utf8_next_char(text);
    }
    return terms;
}

char *
phrase_key(const char *phrase)
{
    g_autoptr(GPtrArray) terms = terms_of(phrase);

    return g_strjoinv(" ", (char **)terms->pdata);
}

Phrases *
phrases_new(GDestroyNotify free_value)
{
    Phrases *phrases = g_new(Phrases, 1);

    phrases->values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_value);
    phrases->openings = g_hash_table_new(NULL, NULL);
    return phrases;
}

void
phrases_free(Phrases *phrases)
{
    g_hash_table_unref(phrases->values);
    g_hash_table_unref(phrases->openings);
    g_free(phrases);
}

void
phrases_set(Phrases *phrases, const char *key, void *value)
{
    g_hash_table_insert(phrases->values, g_strdup(key), value);
    for (const char *space = strchr(key, ' '); space != NULL; space = strchr(space + 1, ' ')) {
        g_autofree char *opening = g_strndup(key, (gsize)(space - key));

        g_hash_table_add(phrases->openings, GUINT_TO_POINTER(g_str_hash(opening)));
    }
}

void *
phrases_get(const Phrases *phrases, const char *key)
{
    return g_hash_table_lookup(phrases->values, key);
}

void *
phrases_find_longest(const Phrases *phrases, const GPtrArray *terms, guint start, guint *length)
{
    g_autoptr(GString) key = g_string_new(NULL);
    void *longest = NULL;

    for (guint i = start; i < terms->len; i++) {
        void *value = phrases_get(phrases, g_string_append(key, terms->pdata[i])->str);

        if (value != NULL) {
            longest = value;
            *length = i + 1 - start;
        }
        if (!g_hash_table_contains(phrases->openings, GUINT_TO_POINTER(g_str_hash(key->str))))
            break;
        g_string_append_c(key, ' ');
    }
    return longest;
}

guint
sets_count_shared(GHashTable *set, GHashTable *other)
{
    GHashTableIter items;
    void *item;
    guint count = 0;

    g_hash_table_iter_init(&items, set);
    while (g_hash_table_iter_next(&items, &item, NULL))
        count += g_hash_table_contains(other, item);
    return count;
}
