/* verified.c: find the verified query that answers a question, and those that resemble it. */
#include "catalog/words.h"
#include "knowledge/contents.h"

/* The share of their words that two questions have in common. Below it an example misleads. */
#define MIN_LIKENESS 0.3

typedef struct {
    const Verified *verified;
    double likeness;
} Example;

static gboolean
is_spaced_letter(gunichar character)
{
    return g_unichar_isalnum(character) && !is_unspaced(character);
}

char *
verified_key(const char *question)
{
    g_autofree char *plain = g_utf8_normalize(question, -1, G_NORMALIZE_NFKC);
    g_autofree char *folded = g_utf8_casefold(plain ? plain : "", -1);
    GString *key = g_string_new(NULL);
    gboolean follows_space = FALSE;
    gunichar last = 0;
    size_t end = 0;

    for (const char *at = folded; *at != '\0'; at = g_utf8_next_char(at)) {
        const gunichar here = g_utf8_get_char(at);

        if (g_unichar_isspace(here)) {
            follows_space = TRUE;
            continue;
        }
        /* "1,500" is not "1, 500", nor "a bout" "about". */
        if (follows_space && ((is_spaced_letter(last) && is_spaced_letter(here)) ||
                              ((last == ',' || last == '.') && g_unichar_isdigit(here) &&
                               key->len > 1 && g_ascii_isdigit(key->str[key->len - 2]))))
            g_string_append_c(key, ' ');
        g_string_append_unichar(key, here == U'’' ? '\'' : here);
        if (g_utf8_strchr("?.!。", -1, here) == NULL)
            end = key->len;
        follows_space = FALSE;
        last = here;
    }
    return g_string_free(g_string_truncate(key, end), FALSE);
}

Verified *
knowledge_add_verified(Knowledge *knowledge, const char *name, const char *question,
                       const char *sql)
{
    Verified *verified = g_new(Verified, 1);

    *verified = (Verified){{g_strdup(name), g_strdup(question), g_strdup(sql)},
                           .key = verified_key(question)};
    pthread_mutex_lock(&knowledge->lock);
    g_ptr_array_add(knowledge->verified, verified);
    g_hash_table_insert(knowledge->verified_by_key, verified->key, verified);
    pthread_mutex_unlock(&knowledge->lock);
    return verified;
}

const VerifiedQuery *
knowledge_find_verified(Knowledge *knowledge, const char *question)
{
    g_autofree char *key = verified_key(question);
    const Verified *verified;

    pthread_mutex_lock(&knowledge->lock);
    verified = g_hash_table_lookup(knowledge->verified_by_key, key);
    pthread_mutex_unlock(&knowledge->lock);
    return verified ? &verified->query : NULL;
}

static GHashTable *
stems_of(const char *question)
{
    g_autoptr(GPtrArray) words = words_stem(question);
    GHashTable *stems = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < words->len; i++)
        g_hash_table_add(stems, g_steal_pointer(&words->pdata[i]));
    return stems;
}

static double
measure_likeness(GHashTable *asked, Verified *verified)
{
    if (verified->stems == NULL)
        verified->stems = stems_of(verified->query.question);
    return 2.0 * sets_count_shared(verified->stems, asked) /
           MAX(1, g_hash_table_size(asked) + g_hash_table_size(verified->stems));
}

static int
compare_examples(const void *first, const void *second)
{
    const double a = ((const Example *)first)->likeness;
    const double b = ((const Example *)second)->likeness;

    return (a < b) - (a > b);
}

void
knowledge_list_questions(Knowledge *knowledge, guint limit, GPtrArray *questions)
{
    pthread_mutex_lock(&knowledge->lock);
    for (guint i = 0; i < MIN(limit, knowledge->verified->len); i++)
        g_ptr_array_add(
            questions, g_strdup(((const Verified *)knowledge->verified->pdata[i])->query.question));
    pthread_mutex_unlock(&knowledge->lock);
}

GPtrArray *
knowledge_find_examples(Knowledge *knowledge, const char *question, guint limit)
{
    g_autoptr(GHashTable) asked = stems_of(question);
    g_autoptr(GArray) examples = g_array_new(FALSE, FALSE, sizeof(Example));
    GPtrArray *nearest = g_ptr_array_new();

    pthread_mutex_lock(&knowledge->lock);
    for (guint i = 0; i < knowledge->verified->len; i++) {
        Verified *verified = knowledge->verified->pdata[i];
        const Example example = {verified, measure_likeness(asked, verified)};

        if (example.likeness >= MIN_LIKENESS &&
            g_hash_table_lookup(knowledge->verified_by_key, verified->key) == verified)
            g_array_append_val(examples, example);
    }
    pthread_mutex_unlock(&knowledge->lock);
    g_array_sort(examples, compare_examples);
    for (guint i = 0; i < MIN(limit, examples->len); i++)
        g_ptr_array_add(nearest, (void *)&g_array_index(examples, Example, i).verified->query);
    return nearest;
}
