/* nouns.c: what the word after a figure says of the column that it can be from. */
#include "base/text.h"
#include "report/sentence.h"

static const Word *
noun_after(const Sentence *sentence, const Claim *claim)
{
    const Word *noun = word_at(sentence->words, claim->figure.last + 1);

    return claim->figure.unit == UNIT_NONE && noun->kind == WORD_LETTERS && noun->cues == 0 &&
                   !(word_at(sentence->words, claim->figure.first - 1)->cues & CUE_TOP)
               ? noun
               : word_at(sentence->words, -1);
}

gboolean
counts_measure(const Sentence *sentence, const Claim *claim)
{
    const Word *noun = noun_after(sentence, claim);
    gboolean is_counted = FALSE;

    for (guint query = 0; query < sentence->evidence->shapes->len; query++) {
        const Shape *shape = shape_of(sentence, query);

        for (guint i = 0; i < shape->width; i++) {
            const ColumnShape *column = &shape->columns[i];

            if (words_hold(column->name, noun) && column->role != COLUMN_MEASURE)
                return FALSE;
            is_counted |= words_hold(column->name, noun) && column->is_whole;
        }
    }
    return is_counted;
}

static gboolean
is_count(const Shape *shape, const ColumnShape *column)
{
    const char *name = askdb_query_column_name(shape->result, (size_t)(column - shape->columns));
    g_autofree char *aliased = g_strconcat("count(*) as ", name, NULL);

    return word_is(word_at(column->name, 0), "count") ||
           text_contains_ignoring_case(shape->result->sql, aliased);
}

/* The one word of a name such as "total_orders" that says what it is of, or none. */
static const Word *
subject_of(const ColumnShape *column)
{
    const Word *subject = word_at(column->name, -1);

    for (int i = 0; i < (int)column->name->len; i++) {
        const Word *word = word_at(column->name, i);

        if (word->kind == WORD_LETTERS && word->cues == 0 && subject->kind != WORD_NONE)
            return word_at(column->name, -1);
        subject = word->kind == WORD_LETTERS && word->cues == 0 ? word : subject;
    }
    return subject;
}

/* "450 customers", of a row with 450 orders and 80 customers. But "12 orders were refunded" may
 * well be of another column than "orders". */
static gboolean
is_of_other_column(const Sentence *sentence, const Claim *claim, const Shape *shape,
                   const ColumnShape *column)
{
    const Word *noun = noun_after(sentence, claim);
    const Word *own = subject_of(column);
    const int clause = noun->clause;

    if (noun->kind == WORD_NONE || own->kind == WORD_NONE || own->stem == noun->stem)
        return FALSE;
    for (int at = 0; at < (int)sentence->words->len; at++) {
        const Word *word = word_at(sentence->words, at);

        if (word->clause == clause && (strncmp(word->key, own->key, 4) == 0 ||
                                       (at > claim->figure.last &&
                                        word_is(word, "were are was is had have that which with"))))
            return FALSE;
    }
    for (guint other = 0; other < shape->width; other++) {
        if (shape->columns[other].role == COLUMN_MEASURE && shape->columns[other].is_whole &&
            subject_of(&shape->columns[other])->stem == noun->stem)
            return TRUE;
    }
    return FALSE;
}

gboolean
is_plural_of_label(const Shape *shape, const Word *noun)
{
    for (guint i = 0; g_str_has_suffix(noun->key, "s") && i < shape->width; i++) {
        if (shape->columns[i].role == COLUMN_LABEL && words_hold(shape->columns[i].name, noun))
            return TRUE;
    }
    return FALSE;
}

gboolean
is_of_other_things(const Sentence *sentence, const Claim *claim, const Shape *shape,
                   const ColumnShape *column)
{
    const Word *noun = noun_after(sentence, claim);
    const gboolean is_asked_about =
        g_str_has_suffix(noun->key, "s") && words_hold(sentence->evidence->question, noun);

    if (word_is(noun, "rows columns") && (column->is_id || !column->is_whole))
        return TRUE;
    if (column->is_id)
        return claim->figure.unit != UNIT_NONE || claim->figure.hedge != 0 || is_asked_about ||
               is_plural_of_label(shape, noun);
    if (claim->figure.unit == UNIT_MONEY)
        return column->is_whole && is_count(shape, column);
    if (column->is_whole)
        return column->role == COLUMN_MEASURE && is_of_other_column(sentence, claim, shape, column);
    if (words_hold(column->name, noun) || sentence->is_foreign ||
        (sentence->cues & (CUE_AVERAGE | CUE_ABOUT)))
        return FALSE;
    return counts_measure(sentence, claim) || (is_asked_about && claim->figure.reading.step == 1);
}
