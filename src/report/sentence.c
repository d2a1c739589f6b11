/* sentence.c: find where a sentence ends, and read its figures, names and clauses. */
#include "report/sentence.h"

#include "catalog/words.h"

#define ABBREVIATIONS                                                                              \
    "mr mrs ms dr st jr sr vs no nr pt vol approx ca avg inc ltd co corp est tsd mio mrd bzw "     \
    "jan feb mar apr jun jul aug sep sept oct nov dec"
#define CLOSERS "\"')]*_"
#define NEARBY_WORDS 2
#define MAX_LIST_ITEMS 20

/* "U.S.", "Dr.", "Dec." and the "2." of a list or of a German date. */
static gboolean
is_abbreviated(const char *text, const char *point)
{
    const char *start = point;
    Word word = {0};

    while (start > text && g_ascii_isalnum(start[-1]))
        start--;
    if (start == point || point - start > 6 || (start > text && (guchar)start[-1] >= 0x80))
        return FALSE;
    if (g_ascii_isdigit(*start))
        return point - start <= 2 && start == text + strspn(text, "*# ");
    for (const char *at = start; at < point; at++)
        word.key[at - start] = g_ascii_tolower(*at);
    if (word_is(&word, "ms no"))
        return g_ascii_isupper(*start) && (word.key[0] == 'm' || start > text);
    return point - start == 1 || word_is(&word, ABBREVIATIONS);
}

size_t
sentence_length(const char *text, gboolean is_growing)
{
    for (const char *at = text; *at != '\0'; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        const char *end = g_utf8_next_char(at);

        if (is_growing && at - text > MAX_SENTENCE_BYTES)
            return 0;
        if (character == '\n')
            return (size_t)(at - text);
        if (character == u'。' || character == u'！' || character == u'？')
            return (size_t)(end - text);
        if (character != '.' && character != '!' && character != '?')
            continue;
        while ((*end != '\0' && strchr(CLOSERS, *end) != NULL) || g_str_has_prefix(end, "”"))
            end = g_utf8_next_char(end);
        if (g_ascii_isspace(*end) && (character != '.' || !is_abbreviated(text, at)))
            return (size_t)(end - text);
    }
    return is_growing ? 0 : strlen(text);
}

/* The number of an item in a list, or of a line in a table. */
static gboolean
is_list_marker(const Words *words, const Figure *figure, size_t most_items)
{
    const Word *next = word_at(words, figure->last + 1);

    for (int i = 0; i < figure->first; i++) {
        if (word_at(words, i)->kind != WORD_MARK)
            return word_is(word_at(words, figure->first - 1), "( : ;") && word_is(next, ") .") &&
                   figure->reading.value < 10 &&
                   word_is(word_at(words, figure->first - 1 - word_is(next, ")")), ": ; , and") &&
                   word_at(words, figure->last + 2)->is_capitalised;
    }
    return figure->first == figure->last && figure->reading.value <= (double)most_items &&
           word_at(words, figure->first)->kind == WORD_DIGITS && word_is(next, ". ) | 、") &&
           word_at(words, figure->last + 2)->kind != WORD_NONE;
}

/* "One of the best", "per 1,000" and "4.2 out of 5" claim nothing by that number. */
static gboolean
is_manner_of_speech(const Sentence *sentence, const Figure *figure)
{
    const Word *before = word_at(sentence->words, figure->first - 1);
    const Word *next = word_at(sentence->words, figure->last + 1);

    if (figure->kind != FIGURE_NUMBER)
        return FALSE;
    if (figure->is_in_words && figure->reading.value == 1 && figure->unit == UNIT_NONE)
        return next->kind != WORD_LETTERS || next->cues != 0 || word_is(before, "the this each") ||
               !evidence_knows(sentence->evidence, next);
    if (word_is(before, "per every 每"))
        return figure_precision(figure) <= 10 && figure->reading.value >= 100;
    return word_is(word_at(sentence->words, figure->first), "5 10 100") &&
           word_is(word_at(sentence->words, figure->first - 2), "out") &&
           word_is(word_at(sentence->words, figure->first - 4), ". ,");
}

static void
read_claims(Sentence *sentence, size_t number)
{
    g_autoptr(GArray) figures = figures_read(sentence->text, sentence->words, sentence->is_foreign);
    size_t most_items = number;

    for (guint query = 0; query < sentence->evidence->shapes->len; query++)
        most_items = MAX(most_items, MIN(shape_of(sentence, query)->rows, MAX_LIST_ITEMS));

    for (guint i = 0; i < figures->len; i++) {
        Claim claim = {g_array_index(figures, Figure, i)};
        const Word *before = word_at(sentence->words, claim.figure.first - 1);
        const Word *next = word_at(sentence->words, claim.figure.last + 1);

        if (is_list_marker(sentence->words, &claim.figure, most_items) ||
            is_manner_of_speech(sentence, &claim.figure))
            continue;
        if (claim.figure.kind == FIGURE_NUMBER && claim.figure.reading.value <= 10 &&
            (word_is(before, "# number rank") ||
             word_is(word_at(sentence->words, claim.figure.first - 2), "no")) &&
            (next->kind != WORD_LETTERS || next->cues != 0))
            claim.figure.kind = FIGURE_RANK;
        /* "More than 5" compares nothing. */
        for (int at = claim.figure.first - 2;
             claim.figure.date.year == 0 && at < claim.figure.first; at++) {
            if (word_at(sentence->words, at)->cues & claim.figure.hedge)
                g_array_index(sentence->words, Word, at).cues &= ~CUE_CHANGE;
        }
        g_array_append_val(sentence->claims, claim);
    }
}

static void
silence(Sentence *sentence, int first, int last)
{
    for (int at = first; at <= last; at++)
        g_array_index(sentence->words, Word, at).cues = 0;
}

static void
number_clauses(Sentence *sentence)
{
    int clause = 0;

    for (guint i = 0; i < sentence->claims->len; i++)
        silence(sentence, claim_at(sentence, i)->figure.first, claim_at(sentence, i)->figure.last);
    for (guint i = 0; i < sentence->mentions->len; i++)
        silence(sentence, mention_at(sentence, i)->first, mention_at(sentence, i)->last);
    for (guint i = 0; i < sentence->words->len; i++) {
        Word *word = &g_array_index(sentence->words, Word, i);

        clause += (word->cues & (CUE_PAUSE | CUE_TURN)) != 0;
        word->clause = clause;
    }
}

Sentence *
sentence_new(Evidence *evidence, const char *text, size_t length, size_t number)
{
    Sentence *sentence = g_new0(Sentence, 1);

    sentence->evidence = evidence;
    sentence->text = g_strchomp(g_strndup(text, length));
    sentence->words = words_of_prose(sentence->text);
    sentence->is_foreign = evidence->is_european || words_are_european(sentence->words);
    sentence->claims = g_array_new(FALSE, FALSE, sizeof(Claim));
    sentence->mentions = g_array_new(FALSE, FALSE, sizeof(Mention));
    sentence->unknown = g_array_new(FALSE, FALSE, sizeof(int));
    sentence->pool = rows_pool_new();
    sentence->column_orders = order_columns(sentence);
    read_claims(sentence, number);
    find_mentions(sentence);
    number_clauses(sentence);
    sentence->cues = words_cues(sentence->words, 0, (int)sentence->words->len);
    /* Any other language is known by its want of English's small words. */
    sentence->is_foreign |= !has_unspaced(sentence->text) && !(sentence->cues & CUE_FILLER) &&
                            !(words_cues(evidence->question, 0, 50) & CUE_FILLER) &&
                            evidence->question->len > 3;
    return sentence;
}

void
sentence_free(Sentence *sentence)
{
    g_free(sentence->text);
    g_free(sentence->gap);
    g_array_unref(sentence->words);
    g_array_unref(sentence->claims);
    g_array_unref(sentence->mentions);
    g_array_unref(sentence->unknown);
    g_ptr_array_unref(sentence->pool);
    g_ptr_array_unref(sentence->column_orders);
    g_free(sentence);
}

Cues
sentence_cues_near(const Sentence *sentence, const Figure *figure)
{
    const int clause = word_at(sentence->words, figure->first)->clause;
    int first = figure->first;
    int last = figure->last;

    while (word_at(sentence->words, first - 1)->clause == clause)
        first--;
    while (word_at(sentence->words, last + 1)->clause == clause)
        last++;
    return words_cues(sentence->words, MIN(first, figure->first - NEARBY_WORDS), last);
}

gboolean
sentence_is_joined(const Sentence *sentence, int after, int before, int most)
{
    for (int at = after + 1; at < before; at++) {
        const Word *word = word_at(sentence->words, at);

        if (word->kind != WORD_MARK &&
            (!(word->cues & (CUE_FILLER | CUE_PAUSE | CUE_TURN)) || most-- == 0))
            return FALSE;
    }
    return TRUE;
}
