/* mentions.c: find the rows that a sentence names, and the names that are in no row. */
#include "catalog/words.h"
#include "report/sentence.h"

#define MAX_NAME_WORDS 24
/* "Czechia" may be the row "Czech Republic". */
#define LIKENESS_BYTES 4

static const NameEntry *
entry_at(const Evidence *evidence, guint number)
{
    return number > 0 ? &g_array_index(evidence->name_entries, NameEntry, number - 1) : NULL;
}

static const NameEntry *
look_up(const Evidence *evidence, guint64 hash)
{
    /* NOLINTNEXTLINE(*int-to-ptr) */
    const void *number = g_hash_table_lookup(evidence->names, GSIZE_TO_POINTER(hash));

    return entry_at(evidence, GPOINTER_TO_UINT(number));
}

/* Entries come last row first, and a column at a time. Returns whether there were any. */
static gboolean
add_mentions(Sentence *sentence, const NameEntry *entry, int first, int last, gboolean is_part)
{
    const guint earlier = sentence->mentions->len;
    CellPlace place = {NO_QUERY};
    Rows *rows = NULL;

    for (; entry != NULL; entry = entry_at(sentence->evidence, entry->next)) {
        if (entry->is_part != is_part)
            continue;
        if (rows == NULL || entry->place.query != place.query ||
            entry->place.column != place.column) {
            const Mention mention = {first,
                                     last,
                                     entry->place.query,
                                     entry->place.column,
                                     rows = rows_new(sentence->pool),
                                     is_part};

            g_array_append_val(sentence->mentions, mention);
        }
        if (rows->len == 0 || entry->place.row != place.row)
            g_array_append_val(rows, entry->place.row);
        place = entry->place;
    }
    for (guint i = earlier; i < sentence->mentions->len; i++)
        rows_sort((Rows *)mention_at(sentence, i)->rows);
    return sentence->mentions->len > earlier;
}

static gboolean
cuts_figure(const Sentence *sentence, int first, int last)
{
    for (guint i = 0; i < sentence->claims->len; i++) {
        const Figure *figure = &claim_at(sentence, i)->figure;

        if ((figure->first < first && figure->last >= first) ||
            (figure->first <= last && figure->last > last &&
             word_at(sentence->words, last + 1)->kind != WORD_MARK) ||
            (figure->first <= last && figure->last > last + 1))
            return TRUE;
    }
    return FALSE;
}

/* A row may be called "A", "No" or "Total", which are words of any sentence too. */
static gboolean
is_plain_word(const Word *word, int index)
{
    return (word->cues & (CUE_FILLER | CUE_TOTAL | CUE_AVERAGE | CUE_TURN)) &&
           (!word->is_capitalised || index == 0);
}

static gboolean
read_part(Sentence *sentence, int at)
{
    const Word *word = word_at(sentence->words, at);
    const guint64 hash = name_hash(0, word);

    if (!word->is_capitalised)
        return FALSE;
    if (word->is_all_capitals &&
        add_mentions(sentence, look_up(sentence->evidence, ~hash), at, at, TRUE))
        return TRUE;
    return word->cues == 0 && (at > 0 || !evidence_knows(sentence->evidence, word)) &&
           add_mentions(sentence, look_up(sentence->evidence, hash), at, at, TRUE);
}

/* The longest name that starts at @first. Returns its last word, or -1. */
static int
read_name(Sentence *sentence, int first)
{
    guint64 hashes[MAX_NAME_WORDS];
    int count = 0;

    for (guint64 hash = 0; count < MAX_NAME_WORDS && first + count < (int)sentence->words->len;) {
        const Word *word = word_at(sentence->words, first + count);

        hash = word->kind == WORD_MARK ? hash : name_hash(hash, word);
        hashes[count++] = word->kind == WORD_MARK ? 0 : hash;
    }
    while (count-- > 0) {
        const NameEntry *entry = look_up(sentence->evidence, hashes[count]);

        if (entry != NULL && !cuts_figure(sentence, first, first + count) &&
            (count > 0 || !is_plain_word(word_at(sentence->words, first), first)) &&
            add_mentions(sentence, entry, first, first + count, FALSE))
            return first + count;
    }
    return !cuts_figure(sentence, first, first) && read_part(sentence, first) ? first : -1;
}

/* The digits of "House Blend 500 g" are no claim. */
static void
drop_claims(Sentence *sentence, int first, int last)
{
    for (guint i = sentence->claims->len; i-- > 0;) {
        if (claim_at(sentence, i)->figure.first >= first &&
            claim_at(sentence, i)->figure.first <= last)
            g_array_remove_index(sentence->claims, i);
    }
}

static gboolean
is_in_claim(const Sentence *sentence, int word)
{
    for (guint i = 0; i < sentence->claims->len; i++) {
        if (claim_at(sentence, i)->figure.first <= word &&
            word <= claim_at(sentence, i)->figure.last)
            return TRUE;
    }
    return FALSE;
}

/* "Order 12", "#12" and "4 cylinders" pick a row, and "12 orders" does not. */
static gboolean
is_used_as_key(const Sentence *sentence, const Figure *figure, const ColumnShape *column)
{
    const Word *before = word_at(sentence->words, figure->first - 1);
    const int after = figure->last + 1 + word_is(word_at(sentence->words, figure->last + 1), "-");

    if (figure->kind == FIGURE_DATE || figure->hedge != 0 ||
        (figure->unit != UNIT_NONE && figure->unit != UNIT_SECONDS))
        return FALSE;
    if (word_is(before, "#") || (before->kind != WORD_MARK && words_hold(column->name, before)))
        return TRUE;
    if (column->is_id)
        return before->kind == WORD_LETTERS && before->cues == 0 &&
               evidence_knows(sentence->evidence, before);
    return words_hold(column->name, word_at(sentence->words, after));
}

static void
mention_by_figure(Sentence *sentence, Claim *claim, guint query, guint column)
{
    const Shape *shape = shape_of(sentence, query);
    const ColumnShape *kind = &shape->columns[column];
    const Figure *figure = &claim->figure;
    const gboolean is_date = kind->role == COLUMN_PERIOD &&
                             (figure->kind == FIGURE_DATE || figure->date.year || figure->date.day);
    Mention mention = {figure->first, figure->last, query, column};
    Rows *rows;

    if (!is_date && ((kind->role != COLUMN_KEY && kind->role != COLUMN_PERIOD) ||
                     !is_used_as_key(sentence, figure, kind)))
        return;
    mention.rows = rows = rows_new(sentence->pool);
    for (guint row = 0; row < shape->rows; row++) {
        if (is_date ? dates_agree(&figure->date, &kind->dates[row])
                    : shape_number(shape, row, column) == figure->reading.value)
            g_array_append_val(rows, row);
    }
    if (rows->len > 0) {
        claim->is_name = TRUE;
        g_array_append_val(sentence->mentions, mention);
    }
}

static void
mention_by_figures(Sentence *sentence, guint query)
{
    for (guint i = 0; i < sentence->claims->len; i++) {
        for (guint column = 0; column < shape_of(sentence, query)->width; column++)
            mention_by_figure(sentence, claim_at(sentence, i), query, column);
    }
}

static int
compare_mentions(const void *first, const void *second)
{
    return ((const Mention *)first)->first - ((const Mention *)second)->first;
}

static gboolean
is_unknown(const Sentence *sentence, int word)
{
    for (guint i = 0; i < sentence->unknown->len; i++) {
        if (g_array_index(sentence->unknown, int, i) == word)
            return TRUE;
    }
    return FALSE;
}

/* "Korea" does not make "South" a row's name, and "Ann Lee" is neither Ann Ray nor Bo Lee. */
static void
settle_parts(Sentence *sentence)
{
    for (guint i = sentence->mentions->len; i-- > 0;) {
        const Mention *part = mention_at(sentence, i);
        Mention *before = i > 0 ? (Mention *)mention_at(sentence, i - 1) : NULL;

        if (!part->is_part)
            continue;
        if (before != NULL && before->is_part && before->last + 1 == part->first &&
            before->query == part->query && before->column == part->column) {
            before->rows = rows_common(sentence->pool, before->rows, part->rows);
            before->last = part->last;
            g_array_remove_index(sentence->mentions, i);
        } else if (is_unknown(sentence, part->last + 1)) {
            g_array_remove_index(sentence->mentions, i);
        }
    }
}

/* Any word is capitalised at the start, so there a name is known by what follows it. */
static gboolean
opens_as_name(const Words *words, int at)
{
    const Word *next = word_at(words, at + 1);

    if (word_at(words, at)->is_all_capitals || next->is_capitalised)
        return TRUE;
    if (g_str_has_suffix(word_at(words, at)->key, "ing"))
        return FALSE;
    return (next->cues & CUE_ACTING) || word_is(next, "( ' ’") ||
           (word_is(next, "is was") && word_is(word_at(words, at + 2), "the first second"));
}

void
find_mentions(Sentence *sentence)
{
    gboolean is_opening = TRUE;

    for (int at = 0; at < (int)sentence->words->len; at++) {
        const Word *word = word_at(sentence->words, at);
        const int last = word->kind == WORD_MARK ? -1 : read_name(sentence, at);

        if (last >= 0) {
            drop_claims(sentence, at, last);
            at = last;
        } else if (word->is_capitalised && word->cues == 0 && !is_in_claim(sentence, at) &&
                   !evidence_knows(sentence->evidence, word) &&
                   (!is_opening || opens_as_name(sentence->words, at))) {
            g_array_append_val(sentence->unknown, at);
        }
        is_opening = word->kind == WORD_MARK || word->kind == WORD_DIGITS
                         ? is_opening || word_is(word, ":")
                         : FALSE;
    }
    settle_parts(sentence);
    for (guint query = 0; query < sentence->evidence->shapes->len; query++)
        mention_by_figures(sentence, query);
    g_array_sort(sentence->mentions, compare_mentions);
}

/* Rows called "USA", "web" or "北京" go by other names in English prose. */
static gboolean
has_only_other_names(const Shape *shape, const char *word)
{
    char start[LIKENESS_BYTES + 1];
    gboolean has_names = FALSE;

    g_strlcpy(start, word, sizeof start);
    for (guint i = 0; i < shape->result->values->len; i++) {
        const Value *value = &g_array_index(shape->result->values, Value, i);

        if (value->type != ASKDB_VALUE_TEXT)
            continue;
        if (strcasestr(value->text, start) != NULL)
            return FALSE;
        has_names |= i % shape->width == shape->label && is_proper_name(value->text);
    }
    return has_names;
}

gboolean
is_proper_name(const char *text)
{
    return text != NULL && g_unichar_isupper(g_utf8_get_char(text)) &&
           strpbrk(text, G_CSET_a_2_z) != NULL;
}

gboolean
is_stranger(const Sentence *sentence, guint query, int word)
{
    const Word *name = word_at(sentence->words, word);
    const Word *next = word_at(sentence->words, word + 1);

    /* Before a plain word it may be an adjective, as "Dutch" is. */
    return !sentence->is_foreign && is_unknown(sentence, word) && !name->is_all_capitals &&
           (next->kind != WORD_LETTERS || next->is_capitalised || next->cues != 0) &&
           !has_unspaced(sentence->text) &&
           has_only_other_names(shape_of(sentence, query), name->key);
}

gboolean
names_stranger(const Sentence *sentence, guint query, int clause)
{
    for (guint i = 0; i < sentence->unknown->len; i++) {
        const int word = g_array_index(sentence->unknown, int, i);

        if ((clause < 0 || word_at(sentence->words, word)->clause == clause) &&
            is_stranger(sentence, query, word))
            return TRUE;
    }
    return FALSE;
}
