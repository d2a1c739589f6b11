#include "catalog/values_mentions.h"

#include "catalog/words.h"
#include "sql/names.h"

/* The rest of a longer question is not looked up. */
#define MAX_WORDS 200
/* A shorter number is a year, a count or an amount. */
#define MIN_CODE_DIGITS 7
#define QUOTES "\"'`“”‘’«»„「」『』《》"
#define SENTENCE_ENDS ".?!\n"

/* What questions are made of, whatever they are about. Any large table has each as a value. */
static const char COMMON_WORDS[] =
    "a about above across after again against ago all along also always am among amount an and "
    "another any anyone anything are around as at average be because been before being below best "
    "between biggest both bottom bought breakdown but buy by came can change changed compare "
    "compared could count current currently daily data date day days did difference different "
    "distinct do does done down during each earliest earned either else end ever every everything "
    "except far few fewer fewest find first five for four from get give given go got greater "
    "greatest group had has have he hello her here hi high higher highest him his how i id if in "
    "include including into is it its just largest last latest least less like list long longer "
    "longest lot low lower lowest made make many max maximum may me mean median min minimum money "
    "month monthly months more most much my name named names never newest next no none not now "
    "number numbers of off often oldest on once one ones only or other others our out over overall "
    "people per percent percentage please popular previous quarter rank rate ratio recent revenue "
    "row rows s sale sales same second see sell selling share she shortest should show since "
    "smallest so sold some sort sorted spend spent still sum t table tables tell ten than thanks "
    "that the their them then there these they third this those three through time times to today "
    "together too top total totals trend two under until up us used value values versus very vs "
    "want was we week weekly weeks were what when where whether which while who whom whose why "
    "will with within without worst would year yearly years yes yesterday yet you your "
    "的 了 是 有 在 和 与 或 吗 呢 个 些 哪 什 么 多 少 几 最 每 各 这 那 我 你 请 总 共 数 量 "
    "年 月 日 前 一 列 出 所 查 询 平 均";

typedef struct {
    const char *text;
    const char *text_end;
    guint start;
    guint end;
    gboolean is_common;
    gboolean is_name;
} Word;

static gboolean
add_letter(Spelling *spelling, gunichar letter)
{
    if (spelling->length == MAX_VALUE_CHARACTERS)
        return FALSE;
    spelling->letters[spelling->length++] = letter;
    return TRUE;
}

static gboolean
is_in_word(gunichar character)
{
    return g_unichar_isalnum(character) || g_unichar_ismark(character);
}

static gboolean
add_folded(Spelling *spelling, const char *text, size_t bytes)
{
    g_autofree char *part = g_strndup(text, bytes);
    g_autofree char *folded = words_fold(part);

    for (const char *at = folded; *at != '\0'; at = g_utf8_next_char(at)) {
        if (is_in_word(g_utf8_get_char(at)) && !add_letter(spelling, g_utf8_get_char(at)))
            return FALSE;
    }
    return TRUE;
}

gboolean
spelling_read(Spelling *spelling, const char *text, size_t bytes)
{
    spelling->length = 0;
    /* Every stored value passes here for every question, so what needs no folding gets none. */
    for (const char *at = text; at < text + bytes; at = g_utf8_next_char(at)) {
        const gunichar letter = (guchar)*at < 0x80 ? (gunichar)*at : g_utf8_get_char(at);
        const gboolean is_plain = letter < 0x80 || (letter >= 0x4E00 && letter <= 0x9FFF);

        if (!is_plain)
            return add_folded(spelling, at, (size_t)(text + bytes - at)) && spelling->length > 0;
        if ((letter >= 0x80 || g_ascii_isalnum(*at)) &&
            !add_letter(spelling, letter < 0x80 && g_ascii_isupper(*at) ? letter | 0x20 : letter))
            return FALSE;
    }
    return spelling->length > 0;
}

/* Where words have no spaces between them, each character counts as one. */
static const char *
find_word_end(const char *start)
{
    const char *at = g_utf8_next_char(start);

    while (!is_unspaced(g_utf8_get_char(start)) && is_in_word(g_utf8_get_char(at)) &&
           !is_unspaced(g_utf8_get_char(at)))
        at = g_utf8_next_char(at);
    return at;
}

static Word
read_word(GArray *letters, const char *start, gboolean starts_sentence)
{
    Word word = {start, find_word_end(start), letters->len};
    g_autofree char *written = g_strndup(start, (size_t)(word.text_end - start));
    g_autofree char *folded = words_fold(written);
    Spelling spelling;

    spelling_read(&spelling, written, strlen(written));
    word.end = g_array_append_vals(letters, spelling.letters, spelling.length)->len;
    word.is_common = list_has(COMMON_WORDS, folded) ||
                     (!written[strspn(written, "0123456789")] && spelling.length < MIN_CODE_DIGITS);
    word.is_name =
        g_unichar_isupper(g_utf8_get_char(written)) && spelling.length > 1 && !starts_sentence;
    return word;
}

static GArray *
read_words(GArray *letters, const char *question)
{
    GArray *words = g_array_new(FALSE, FALSE, sizeof(Word));
    gboolean starts_sentence = TRUE;

    for (const char *at = question; *at != '\0' && words->len < MAX_WORDS;) {
        if (is_in_word(g_utf8_get_char(at))) {
            const Word word = read_word(letters, at, starts_sentence);

            g_array_append_val(words, word);
            starts_sentence = FALSE;
            at = word.text_end;
        } else {
            starts_sentence |= strchr(SENTENCE_ENDS, *at) != NULL;
            at = g_utf8_next_char(at);
        }
    }
    return words;
}

static gboolean
is_quote(const char *at)
{
    return at != NULL && *at != '\0' && g_utf8_strchr(QUOTES, -1, g_utf8_get_char(at)) != NULL;
}

static void
add_mentions_from(Mentions *mentions, const char *question, const Word *first, const Word *end)
{
    const gboolean follows_quote = is_quote(g_utf8_find_prev_char(question, first->text));
    Mention mention = {&g_array_index(mentions->letters, gunichar, first->start),
                       .start = first->start, .text = first->text, .is_name = first->is_name};

    for (const Word *last = first; last < end && last->end - first->start <= MAX_VALUE_CHARACTERS;
         last++) {
        mention.length = last->end - first->start;
        mention.rare_letters += last->is_common ? 0 : last->end - last->start;
        mention.text_bytes = (size_t)(last->text_end - first->text);
        mention.is_quoted = follows_quote && is_quote(last->text_end);
        g_array_append_val(mentions->all, mention);
    }
}

static int
compare_lengths(const void *first, const void *second)
{
    return (int)((const Mention *)first)->length - (int)((const Mention *)second)->length;
}

static void
sort_by_length(Mentions *mentions)
{
    GArray *all = mentions->all;

    g_array_sort(all, compare_lengths);
    for (guint length = 0, i = 0; length < G_N_ELEMENTS(mentions->from_length); length++) {
        while (i < all->len && g_array_index(all, Mention, i).length < length)
            i++;
        mentions->from_length[length] = &g_array_index(all, Mention, i);
    }
}

void
mentions_read(Mentions *mentions, const char *question)
{
    g_autoptr(GArray) words = NULL;

    mentions->letters = g_array_sized_new(FALSE, FALSE, sizeof(gunichar), 1);
    mentions->all = g_array_sized_new(FALSE, FALSE, sizeof(Mention), 1);
    words = read_words(mentions->letters, question);
    for (guint i = 0; i < words->len; i++)
        add_mentions_from(mentions, question, &g_array_index(words, Word, i),
                          &g_array_index(words, Word, words->len));
    sort_by_length(mentions);
}

void
mentions_clear(Mentions *mentions)
{
    g_array_unref(mentions->letters);
    g_array_unref(mentions->all);
}

/* Folding is dear, and what follows a letter can change only that letter. */
static void
spell_enough_to_sieve(Spelling *spelling, const char *value, size_t bytes)
{
    size_t cut = 0;

    for (guint count = 0; count <= SIEVED_LETTERS && cut < bytes;
         cut = (size_t)(g_utf8_next_char(value + cut) - value))
        count += g_unichar_isalnum(g_utf8_get_char(value + cut));
    spelling_read(spelling, value, MIN(cut, bytes));
    if (spelling->length <= SIEVED_LETTERS && cut < bytes)
        spelling_read(spelling, value, bytes);
}

static Beginning
read_beginning(const char *value)
{
    const size_t bytes = strlen(value);
    Beginning beginning = {(guint32)bytes + 1};
    Spelling spelling;

    /* Most values need neither folding nor reading to their end. */
    spelling.length = 0;
    for (const char *at = value; spelling.length < SIEVED_LETTERS && *at != '\0'; at++) {
        if ((guchar)*at >= 0x80) {
            spell_enough_to_sieve(&spelling, value, bytes);
            break;
        }
        if (g_ascii_isalnum(*at))
            add_letter(&spelling, (gunichar)*at | 0x20);
    }
    for (; beginning.length < MIN(spelling.length, SIEVED_LETTERS); beginning.length++)
        beginning.classes[beginning.length] = spelling.letters[beginning.length] % LETTER_CLASSES;
    return beginning;
}

const Beginning *
profile_beginnings(const Profile *profile)
{
    Beginning *known = profile->beginnings;
    const char *value = profile->values;
    Beginning *read;

    if (known != NULL || profile->value_count == 0)
        return known;
    read = g_new(Beginning, profile->value_count);
    for (guint i = 0; i < profile->value_count; value += read[i++].bytes)
        read[i] = read_beginning(value);
    if (atomic_compare_exchange_strong(&((Profile *)profile)->beginnings, &known, read))
        return read;
    g_free(read);
    return known;
}

void
sieve_fill(Sieve *sieve, const Mentions *mentions)
{
    FOR_EACH_MENTION (mention, mentions, 1, MAX_VALUE_CHARACTERS) {
        guint32 *letters = sieve->letters[mention->letters[0] % LETTER_CLASSES];

        for (guint place = 0; place < SIEVED_LETTERS; place++) {
            for (guint i = MAX(place, 1) - 1; i < MIN(place + 2, mention->length); i++)
                letters[place] |= 1U << mention->letters[i] % LETTER_CLASSES;
        }
    }
}
