/* likeness.c: whether a name that a model wrote is a real one in other dress.
 *
 * Names are compared by their words, never by their letters: "created_at" and "updated_at" are
 * close in spelling, and two things. */
#include "catalog/words.h"
#include "mend/mender.h"

static gboolean
has_word(GPtrArray *words, const char *word)
{
    return g_ptr_array_find_with_equal_func(words, word, g_str_equal, NULL);
}

/* A stemmer would also make "shipped" and "shipping" one word. */
static void
drop_plural(char *word)
{
    size_t length = strlen(word);

    if (length > 3 && word[length - 1] == 's' && word[length - 2] != 's')
        length--;
    if (length > 3 && word[length - 1] == 'e' && strchr("isxh", word[length - 2]) != NULL)
        length--;
    if (length > 2 && word[length - 1] == 'y')
        word[length - 1] = 'i';
    word[length] = '\0';
}

static GPtrArray *
split_name(const char *name)
{
    GPtrArray *words = words_split(name);

    for (guint i = words->len; i-- > 0;) {
        drop_plural(words->pdata[i]);
        if (g_str_equal(words->pdata[i], "of") && words->len > 1)
            g_ptr_array_remove_index(words, i);
    }
    return words;
}

static char *
run_together(const GPtrArray *words)
{
    GString *text = g_string_new(NULL);

    FOR_EACH_POINTER (const char, word, words)
        g_string_append(text, word);
    return g_string_free(text, FALSE);
}

static gboolean
are_same_words(const GPtrArray *first, const GPtrArray *second)
{
    g_autofree char *one = run_together(first);
    g_autofree char *other = run_together(second);

    return *one != '\0' && g_str_equal(one, other);
}

gboolean
names_are_alike(const char *first, const char *second)
{
    g_autoptr(GPtrArray) one = split_name(first);
    g_autoptr(GPtrArray) other = split_name(second);

    return are_same_words(one, other);
}

/* Returns how many went. A column that is named as its table holds its rows' names. */
static guint
drop_table_words(GPtrArray *words, GPtrArray *table_words)
{
    const guint before = words->len;
    guint dropped;

    for (guint i = words->len; i-- > 0;) {
        if (has_word(table_words, words->pdata[i]))
            g_ptr_array_remove_index(words, i);
    }
    dropped = before - words->len;
    if (words->len == 0)
        g_ptr_array_add(words, g_strdup("name"));
    return dropped;
}

static gboolean
has_all(GPtrArray *words, const GPtrArray *wanted)
{
    FOR_EACH_POINTER (const char, word, wanted) {
        if (!has_word(words, word))
            return FALSE;
    }
    return TRUE;
}

Likeness
column_likeness(const char *written, const Table *table, const Column *column)
{
    g_autoptr(GPtrArray) given = split_name(written);
    g_autoptr(GPtrArray) real = split_name(column->name);
    g_autoptr(GPtrArray) table_words = split_name(table->name);
    gboolean says_table;

    if (are_same_words(given, real))
        return LIKENESS_EVERYWHERE;
    says_table = drop_table_words(given, table_words) == table_words->len;
    drop_table_words(real, table_words);
    if (are_same_words(given, real))
        return says_table ? LIKENESS_EVERYWHERE : LIKENESS_IN_TABLE;
    return has_all(real, given) ? LIKENESS_PARTLY : LIKENESS_NONE;
}
