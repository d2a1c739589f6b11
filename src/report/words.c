#include "report/words.h"

#include <pthread.h>

extern const char embedded_cues[];

/* In the order of their bits. */
static const char *const CUE_NAMES[] = {
    "filler", "about", "above",   "below",   "total",   "average", "share",    "change",
    "up",     "down",  "pause",   "turn",    "other",   "range",   "highest",  "lowest",
    "hedged", "top",   "ordered", "partial", "placing", "acting",  "european", "id",
    "count",  "level", "rate",    "year",    "month",   "quarter", "step",
};

static GHashTable *lexicon; /* of a key to its cues */
static pthread_once_t lexicon_once = PTHREAD_ONCE_INIT;

static void
read_lexicon(void)
{
    /* Kept for good: the table's keys point into it. */
    static char *text;
    char *rest = text = g_strdup(embedded_cues);

    lexicon = g_hash_table_new(g_str_hash, g_str_equal);
    for (char *line = strsep(&rest, "\n"); line != NULL; line = strsep(&rest, "\n")) {
        const char *name = strsep(&line, ":");
        gsize cue = 0;

        for (size_t bit = 0; bit < G_N_ELEMENTS(CUE_NAMES); bit++)
            cue |= g_str_equal(name, CUE_NAMES[bit]) ? CUE(bit) : 0;
        while (cue != 0 && line != NULL) {
            char *key = strsep(&line, " ");
            const gsize cues = cue | GPOINTER_TO_SIZE(g_hash_table_lookup(lexicon, key));

            g_hash_table_insert(lexicon, key, GSIZE_TO_POINTER(cues)); /* NOLINT(*int-to-ptr) */
        }
    }
}

static gboolean
is_han(gunichar character)
{
    return (character >= 0x3040 && character <= 0x9fff) ||
           (character >= 0x20000 && character <= 0x323af);
}

static WordKind
kind_of(gunichar character)
{
    if (character < 0x80 && g_ascii_isalnum(character))
        return g_ascii_isdigit(character) ? WORD_DIGITS : WORD_LETTERS;
    if (g_unichar_isspace(character) || g_unichar_type(character) == G_UNICODE_FORMAT)
        return WORD_NONE;
    if (g_unichar_isdigit(character))
        return WORD_DIGITS;
    if (is_han(character))
        return WORD_HAN;
    return g_unichar_isalpha(character) || g_unichar_ismark(character) ? WORD_LETTERS : WORD_MARK;
}

static gunichar
fold(gunichar character, WordKind kind)
{
    gunichar parts[G_UNICHAR_MAX_DECOMPOSITION_LENGTH];

    if (character < 0x80)
        return (gunichar)g_ascii_tolower((char)character);
    if (kind == WORD_DIGITS)
        return (gunichar)('0' + g_unichar_digit_value(character));
    if (kind != WORD_LETTERS || g_unichar_iswide(character))
        return character;
    g_unichar_fully_decompose(character, TRUE, parts, G_N_ELEMENTS(parts));
    return g_unichar_tolower(parts[0]);
}

static guint
hash_stem(const char *key, size_t length)
{
    guint hash = 2166136261U;

    /* "cities" and "city" both lose their ends, as do "boxes" and "box". */
    if (length > 3 && key[length - 1] == 's')
        length--;
    if (length > 3 && key[length - 1] == 'e')
        length--;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (guchar)(key[i] == 'y' && i + 1 == length ? 'i' : key[i])) * 16777619U;
    return hash;
}

static const char *
read_word(Word *word, const char *at, const char *end)
{
    size_t length = 0;

    word->is_capitalised = g_unichar_isupper(g_utf8_get_char(at));
    word->is_all_capitals = word->is_capitalised;
    do {
        const gunichar character = g_utf8_get_char(at);

        word->is_all_capitals = word->is_all_capitals && g_unichar_isupper(character);
        if (length + 4 < MAX_KEY_BYTES && (character < 0x80 || !g_unichar_ismark(character)))
            length += (size_t)g_unichar_to_utf8(fold(character, word->kind), word->key + length);
        at = g_utf8_next_char(at);
    } while (at < end && (word->kind == WORD_LETTERS || word->kind == WORD_DIGITS) &&
             kind_of(g_utf8_get_char(at)) == word->kind);
    if (word->key[0] == '&') {
        word->kind = WORD_LETTERS;
        length = g_strlcpy(word->key, "and", sizeof word->key);
    }
    word->stem = hash_stem(word->key, length);
    return at;
}

Words *
words_new(void)
{
    return g_array_sized_new(FALSE, FALSE, sizeof(Word), 16);
}

void
words_cut(Words *words, const char *text, size_t length)
{
    gboolean is_spaced = TRUE;

    g_array_set_size(words, 0);
    for (const char *at = text; at < text + length;) {
        Word word = {kind_of(g_utf8_get_char(at)), (guint)(at - text), .is_spaced = is_spaced};

        is_spaced = word.kind == WORD_NONE;
        if (is_spaced) {
            at = g_utf8_next_char(at);
            continue;
        }
        at = read_word(&word, at, text + length);
        word.end = (guint)(at - text);
        g_array_append_val(words, word);
    }
}

static Cues
look_up(const char *key)
{
    return GPOINTER_TO_SIZE(g_hash_table_lookup(lexicon, key));
}

static Cues
look_up_pair(const Word *first, const Word *second)
{
    char key[2 * MAX_KEY_BYTES];

    if (first->kind != second->kind || (first->kind != WORD_HAN && first->kind != WORD_LETTERS))
        return 0;
    g_stpcpy(g_stpcpy(g_stpcpy(key, first->key), first->kind == WORD_HAN ? "" : "_"), second->key);
    return look_up(key);
}

Cues
words_mark_cues(Words *words)
{
    pthread_once(&lexicon_once, read_lexicon);
    for (int i = 0; i < (int)words->len; i++) {
        Word *word = &g_array_index(words, Word, i);

        word->cues = look_up_pair(word, word_at(words, i + 1));
        if (word->cues != 0)
            g_array_index(words, Word, ++i).cues = word->cues;
        else
            word->cues = look_up(word->key);
    }
    return words_cues(words, 0, (int)words->len);
}

Words *
words_of_prose(const char *text)
{
    Words *words = words_new();

    words_cut(words, text, strlen(text));
    words_mark_cues(words);
    return words;
}

Words *
words_of_name(const char *name)
{
    g_autoptr(GString) parted = g_string_new(NULL);

    for (const char *at = name; *at != '\0'; at++) {
        g_string_append_c(parted, *at == '_' ? ' ' : *at);
        if (g_ascii_islower(at[0]) && g_ascii_isupper(at[1]))
            g_string_append_c(parted, ' ');
    }
    return words_of_prose(parted->str);
}

Cues
words_cues(const Words *words, int first, int last)
{
    Cues cues = 0;

    for (int i = first; i <= last; i++)
        cues |= word_at(words, i)->cues;
    return cues;
}

const Word *
word_at(const Words *words, int index)
{
    static const Word NONE = {.is_spaced = TRUE, .clause = -1};

    return index >= 0 && index < (int)words->len ? &g_array_index(words, Word, index) : &NONE;
}

int
word_place(const Word *word, const char *keys)
{
    for (const char *at = keys; word->key[0] != '\0' && (at = strchr(at, word->key[0])) != NULL;
         at++) {
        size_t length = 1;
        int place = 0;

        if (at > keys && at[-1] != ' ')
            continue;
        while (word->key[length] != '\0' && word->key[length] == at[length])
            length++;
        if (word->key[length] != '\0' || (at[length] != ' ' && at[length] != '\0'))
            continue;
        for (; keys < at; keys++)
            place += *keys == ' ';
        return place;
    }
    return -1;
}

gboolean
word_is(const Word *word, const char *keys)
{
    return word_place(word, keys) >= 0;
}

gboolean
words_are_european(const Words *words)
{
    int balance = 0;

    /* Capitalised words are left out, since a name may be in any language. */
    for (int i = 0; i < (int)words->len; i++) {
        const Word *word = word_at(words, i);

        if (word->kind != WORD_LETTERS || (word->is_capitalised && i > 0))
            continue;
        if ((word->cues & CUE_EUROPEAN) ||
            g_unichar_get_script(g_utf8_get_char(word->key)) == G_UNICODE_SCRIPT_CYRILLIC)
            balance++;
        else if ((word->cues & CUE_FILLER) && strlen(word->key) > 2)
            balance--;
    }
    return balance > 0;
}

gboolean
words_hold(const Words *words, const Word *word)
{
    for (int i = 0; word->kind != WORD_NONE && i < (int)words->len; i++) {
        if (word_at(words, i)->stem == word->stem)
            return TRUE;
    }
    return FALSE;
}
