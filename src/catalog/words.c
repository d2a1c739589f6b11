#include "catalog/words.h"

#include "sql/names.h"

#include <libstemmer.h>

#define STOP_WORDS                                                                                 \
    "a an the of in on at to for from by with and or is are was were be been do does did has "     \
    "have had what which who whom whose how when where that this these those there their its it "  \
    "me my our we us you i please show list give find tell many much all each s"

#define OPERATION_WORDS                                                                            \
    "return count number total average avg maximum minimum sum most least more less than greater " \
    "larger smaller highest lowest largest smallest fewest different distinct unique sorted sort " \
    "ordered ascending descending alphabetical alphabetically order top not no any some both "     \
    "either also but as they them between above below over under every ever never only among per " \
    "percentage ratio calculate corresponding whether if one two three"

/* Letters that Unicode does not take apart into a plain one and an accent. */
static const struct {
    gunichar letter;
    const char *plain;
} PLAIN_LETTERS[] = {{U'ı', "i"},  {U'ø', "o"},  {U'ł', "l"}, {U'đ', "d"},
                     {U'æ', "ae"}, {U'œ', "oe"}, {U'ð', "d"}, {U'þ', "th"}};

static GPrivate thread_stemmer = G_PRIVATE_INIT((GDestroyNotify)sb_stemmer_delete);

static void
append_plain(GString *text, gunichar character)
{
    for (size_t i = 0; i < G_N_ELEMENTS(PLAIN_LETTERS); i++) {
        if (PLAIN_LETTERS[i].letter == character) {
            g_string_append(text, PLAIN_LETTERS[i].plain);
            return;
        }
    }
    /* Other scripts' marks are letters in their own right. */
    if (character < 0x300 || character > 0x36F)
        g_string_append_unichar(text, character);
}

char *
words_fold(const char *text)
{
    g_autofree char *apart = NULL;
    g_autofree char *folded = NULL;
    g_autoptr(GString) plain = NULL;

    if (g_str_is_ascii(text))
        return g_ascii_strdown(text, -1);
    apart = g_utf8_normalize(text, -1, G_NORMALIZE_NFKD);
    folded = g_utf8_casefold(apart ? apart : "", -1);
    plain = g_string_new(NULL);
    for (const char *at = folded; *at != '\0'; at = g_utf8_next_char(at))
        append_plain(plain, g_utf8_get_char(at));
    return g_utf8_normalize(plain->str, -1, G_NORMALIZE_NFC);
}

gboolean
is_unspaced(gunichar character)
{
    const GUnicodeScript script =
        character < 0x2E80 ? G_UNICODE_SCRIPT_COMMON : g_unichar_get_script(character);

    return script == G_UNICODE_SCRIPT_HAN || script == G_UNICODE_SCRIPT_HIRAGANA ||
           script == G_UNICODE_SCRIPT_KATAKANA;
}

gboolean
has_unspaced(const char *text)
{
    while (*text != '\0' && !is_unspaced(g_utf8_get_char(text)))
        text = g_utf8_next_char(text);
    return *text != '\0';
}

static void
add_word(GPtrArray *words, const char *start, const char *end)
{
    g_autofree char *word = g_strndup(start, (gsize)(end - start));

    g_ptr_array_add(words, words_fold(word));
}

static const char *
add_pairs(GPtrArray *words, const char *start)
{
    const char *at = start;

    for (const char *next = g_utf8_next_char(at); is_unspaced(g_utf8_get_char(next));
         at = next, next = g_utf8_next_char(next))
        add_word(words, at, g_utf8_next_char(next));
    if (at == start)
        add_word(words, start, g_utf8_next_char(start));
    return g_utf8_next_char(at);
}

/* orderId, HTTPStatus and line2 are two words each, and IDs is one. */
static gboolean
continues_word(gunichar before, const char *at)
{
    const gunichar here = g_utf8_get_char(at);
    const char *next = here != 0 ? g_utf8_next_char(at) : at;

    if (g_unichar_ismark(here))
        return TRUE;
    if (!g_unichar_isalnum(here) || is_unspaced(here) ||
        g_unichar_isdigit(here) != g_unichar_isdigit(before))
        return FALSE;
    return !g_unichar_isupper(here) ||
           (g_unichar_isupper(before) && (!g_unichar_islower(g_utf8_get_char(next)) ||
                                          (*next == 's' && !g_ascii_islower(next[1]))));
}

GPtrArray *
words_split(const char *text)
{
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);

    for (const char *at = text; *at != '\0';) {
        const char *start = at;
        gunichar last = g_utf8_get_char(at);

        at = g_utf8_next_char(at);
        if (is_unspaced(last)) {
            at = add_pairs(words, start);
        } else if (g_unichar_isalnum(last)) {
            for (; continues_word(last, at); at = g_utf8_next_char(at))
                last = g_utf8_get_char(at);
            add_word(words, start, at);
        }
    }
    return words;
}

char *
words_space(const char *name)
{
    GString *spaced = g_string_new(NULL);
    gunichar last = 0;

    for (const char *at = name; *at != '\0'; at = g_utf8_next_char(at)) {
        const gunichar here = g_utf8_get_char(at);
        const gboolean is_kept = g_unichar_isalnum(here) || g_unichar_ismark(here);
        const gboolean continues =
            last != 0 && (is_unspaced(last) ? is_unspaced(here) : continues_word(last, at));

        if (is_kept && !continues && spaced->len > 0)
            g_string_append_c(spaced, ' ');
        if (is_kept)
            g_string_append_unichar(spaced, g_unichar_tolower(here));
        last = is_kept ? here : 0;
    }
    return g_string_free(spaced, FALSE);
}

char *
words_root(const char *word)
{
    struct sb_stemmer *stemmer = g_private_get(&thread_stemmer);
    const sb_symbol *root;

    if (stemmer == NULL)
        g_private_set(&thread_stemmer, stemmer = sb_stemmer_new("english", "UTF_8"));
    root = sb_stemmer_stem(stemmer, (const sb_symbol *)word, (int)strlen(word));
    return g_strndup((const char *)root, (gsize)sb_stemmer_length(stemmer));
}

GPtrArray *
words_stem(const char *text)
{
    g_autoptr(GPtrArray) words = words_split(text);
    GPtrArray *stems = g_ptr_array_new_full(words->len, g_free);

    for (guint i = 0; i < words->len; i++) {
        if (!list_has(STOP_WORDS, words->pdata[i]))
            g_ptr_array_add(stems, words_root(words->pdata[i]));
    }
    return stems;
}

static void
add_question_word(GArray *found, const char *word, WordRole role)
{
    g_array_append_vals(found, &(QuestionWord){words_root(word), role}, 1);
}

static void
clear_question_word(void *word)
{
    g_free(((QuestionWord *)word)->stem);
}

static int
compare_question_words(const void *first, const void *second)
{
    const QuestionWord *a = first;
    const QuestionWord *b = second;
    const int order = strcmp(a->stem, b->stem);

    return order != 0 ? order : (int)b->role - (int)a->role;
}

GArray *
words_of_question(const char *text)
{
    g_autoptr(GPtrArray) words = words_split(text);
    GArray *found = g_array_new(FALSE, FALSE, sizeof(QuestionWord));

    g_array_set_clear_func(found, clear_question_word);
    for (guint i = 0; i < words->len; i++) {
        const char *word = words->pdata[i];

        add_question_word(found, word,
                          list_has(STOP_WORDS, word)        ? WORD_COMMON
                          : list_has(OPERATION_WORDS, word) ? WORD_OPERATION
                                                            : WORD_PLAIN);
        if (is_unspaced(g_utf8_get_char(word))) {
            add_question_word(found, g_utf8_prev_char(word + strlen(word)), WORD_DERIVED);
        } else if (i > 0) {
            g_autofree char *glued = g_strconcat(words->pdata[i - 1], word, NULL);

            add_question_word(found, glued, WORD_DERIVED);
        }
    }
    g_array_sort(found, compare_question_words);
    for (guint i = found->len; i-- > 1;) {
        if (g_str_equal(g_array_index(found, QuestionWord, i).stem,
                        g_array_index(found, QuestionWord, i - 1).stem))
            g_array_remove_index_fast(found, i);
    }
    return found;
}
