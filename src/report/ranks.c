/* ranks.c: check the place that a sentence gives a row. A rank may be by any measure, and one
 * within a group or by something derived is let pass. */
#include "report/sentence.h"

#include <math.h>

/* Whether @row is, or ties for, number @place from the top (1) or from the bottom (-1). */
static gboolean
has_place(const Shape *shape, guint row, guint column, guint place, int direction)
{
    const double own = shape_number(shape, row, column);
    guint ahead = 0;
    guint level = 0;

    for (guint other = 0; other < shape->rows; other++) {
        ahead += (shape_number(shape, other, column) - own) * direction > 0;
        level += shape_number(shape, other, column) == own;
    }
    return ahead < place && place <= ahead + level;
}

static gboolean
is_sorted_by(const Shape *shape, guint column, int direction)
{
    for (guint row = 1; row < shape->rows; row++) {
        if ((shape_number(shape, row, column) - shape_number(shape, row - 1, column)) * direction >
            0)
            return FALSE;
    }
    return TRUE;
}

/* Tries the places from @first to @last. A @direction of 0 is either. */
static gboolean
can_rank(const Shape *shape, const Rows *rows, guint first, guint last, int direction)
{
    gboolean is_order_explained = shape->timeline != NULL;

    for (guint column = shape_find(shape, COLUMN_MEASURE, 0); column != NO_COLUMN;
         column = shape_find(shape, COLUMN_MEASURE, column + 1)) {
        is_order_explained |= direction != 0 && is_sorted_by(shape, column, -direction);
        for (guint place = first; place <= last; place++) {
            if (has_place(shape, rows_at(rows, 0), column, place, direction < 0 ? -1 : 1))
                return TRUE;
        }
    }
    /* The statement may sort by what it does not show. */
    return !is_order_explained && rows_at(rows, 0) + 1 >= first && rows_at(rows, 0) < last;
}

/* Each row stands for one thing, so that a place among the rows is a place among the things. */
static gboolean
is_one_ranking(const Sentence *sentence, guint query)
{
    const Shape *shape = shape_of(sentence, query);
    guint column = NO_COLUMN;

    for (guint i = 0; i < sentence->mentions->len; i++) {
        const Mention *name = mention_at(sentence, i);

        if (name->query != query || name->rows->len == shape->rows)
            continue;
        if (name->rows->len > 1 && column != NO_COLUMN)
            return FALSE;
        if (name->rows->len > 1 && name->column != shape->label)
            return FALSE;
        column = name->column;
    }
    return shape->rows > 1 && !(sentence->cues & CUE_HEDGED) &&
           (shape->timeline != NULL || shape->period == NO_COLUMN ||
            shape_count_distinct(shape, shape->label) == shape->rows);
}

gboolean
trace_rank(const Sentence *sentence, Claim *claim)
{
    const guint place = (guint)MIN(claim->figure.reading.value, G_MAXINT);
    const int direction = sentence_cues_near(sentence, &claim->figure) & CUE_LOWEST ? -1 : 0;
    gboolean is_refuted = FALSE;
    guint open = NO_QUERY;

    for (guint query = 0; query < sentence->evidence->shapes->len; query++) {
        const Shape *shape = shape_of(sentence, query);
        const Binding binding = bind_rows(sentence, claim, query);

        if (binding.rows == NULL || binding.rows->len != 1 || !is_one_ranking(sentence, query)) {
            open = place <= shape->rows ? query : open;
            continue;
        }
        if (can_rank(shape, binding.rows, place, place, direction) ||
            (shape->timeline == NULL && shape_find(shape, COLUMN_MEASURE, 0) == NO_COLUMN &&
             shape->rows - rows_at(binding.rows, 0) == place))
            return claim_settle(claim, SOURCE_DERIVATION,
                                (Term){place, query, shape->label, binding.rows, "rank"});
        if (trace_to_cell(sentence, claim, query, binding))
            return TRUE;
        is_refuted = TRUE;
    }
    if (is_refuted)
        return FALSE;
    if (open != NO_QUERY)
        return claim_settle(claim, SOURCE_DERIVATION, (Term){place, open, NO_COLUMN, NULL, "rank"});
    claim->figure.kind = FIGURE_NUMBER;
    return FALSE;
}

/* "The fastest growth" and "the most per order" rank by something that is in no column. */
static gboolean
ranks_by_column(const Sentence *sentence, const Shape *shape)
{
    Cues derived = sentence->cues & (CUE_AVERAGE | CUE_UP | CUE_DOWN | CUE_OTHER);

    for (guint i = 0; i < sentence->claims->len; i++) {
        const Claim *claim = claim_at(sentence, i);

        if (claim->figure.kind == FIGURE_RANK ||
            (word_at(sentence->words, claim->figure.first - 1)->cues & CUE_TOP) ||
            (word_at(sentence->words, claim->figure.last + 1)->cues & (CUE_HIGHEST | CUE_LOWEST)))
            return FALSE;
    }
    for (guint column = 0; column < shape->width; column++) {
        if (shape->columns[column].cues & CUE_AVERAGE)
            derived &= ~CUE_AVERAGE;
    }
    for (int i = 0; i < (int)sentence->words->len; i++) {
        const Word *word = word_at(sentence->words, i);

        if (word_is(word, "rate ratio margin gap change difference 率") &&
            !evidence_knows(sentence->evidence, word))
            return FALSE;
    }
    /* "The largest in Europe". */
    return derived == 0 && sentence->unknown->len == 0 &&
           shape_find(shape, COLUMN_MEASURE, 0) != NO_COLUMN;
}

/* 1 if the superlative at @word holds for the row that it is said of, -1 if not, else 0. */
static int
judge_superlative(const Sentence *sentence, guint query, int word)
{
    const Shape *shape = shape_of(sentence, query);
    const Cues cues = word_at(sentence->words, word)->cues;
    const Claim claim = {{FIGURE_RANK, word, word}};
    const Binding binding = bind_rows(sentence, &claim, query);

    if (binding.rows == NULL && shape->label != NO_COLUMN && sentence->mentions->len == 0 &&
        names_stranger(sentence, query, word_at(sentence->words, word)->clause) &&
        is_proper_name(result_value(shape->result, 0, shape->label)->text))
        return -1;
    if (binding.rows == NULL || !binding.is_firm || binding.rows->len != 1 ||
        !is_one_ranking(sentence, query) || !ranks_by_column(sentence, shape))
        return 0;
    return can_rank(shape, binding.rows, 1, 1, cues & CUE_LOWEST ? -1 : 1) ? 1 : -1;
}

/* "The most affordable" is the lowest, and "leads Germany" no superlative. */
static gboolean
is_plain_superlative(const Sentence *sentence, int at)
{
    const Word *word = word_at(sentence->words, at);
    const Word *next = word_at(sentence->words, at + 1);

    return (word->cues & (CUE_HIGHEST | CUE_LOWEST)) &&
           !(next->cues & (CUE_HIGHEST | CUE_LOWEST)) &&
           (!word_is(word, "most least leads") || next->kind != WORD_LETTERS ||
            evidence_knows(sentence->evidence, next) ||
            word_is(next, "with at by in popular common expensive"));
}

static gboolean
has_false_superlative(const Sentence *sentence)
{
    for (int word = 0; word < (int)sentence->words->len; word++) {
        gboolean is_refuted = FALSE;
        gboolean is_confirmed = FALSE;

        if (!is_plain_superlative(sentence, word))
            continue;
        for (guint query = 0; query < sentence->evidence->shapes->len; query++) {
            const int verdict =
                shape_of(sentence, query)->rows > 0 ? judge_superlative(sentence, query, word) : 0;

            is_refuted |= verdict < 0;
            is_confirmed |= verdict > 0;
        }
        if (is_refuted && !is_confirmed)
            return TRUE;
    }
    return FALSE;
}

/* Whether all the sentence's names make one list, "A, B and C", of one row each. */
static gboolean
is_one_list(const Sentence *sentence)
{
    const Mention *first = mention_at(sentence, 0);
    const Mention *last = mention_at(sentence, sentence->mentions->len - 1);

    for (const Mention *name = first; name <= last; name++) {
        if (name->query != first->query || name->column != first->column || name->rows->len != 1 ||
            (name > first && !sentence_is_joined(sentence, name[-1].last, name->first, 1)))
            return FALSE;
    }
    return (words_cues(sentence->words, last[-1].last, last->first) & CUE_TURN) != 0;
}

/* -1 unless there is exactly one, and the sentence names neither examples nor the field. */
static int
find_sole_superlative(const Sentence *sentence)
{
    int found = -1;

    for (int at = 0; at < (int)sentence->words->len; at++) {
        const Word *word = word_at(sentence->words, at);

        if (word_is(word, "some including like such unlike between either or") ||
            (at < mention_at(sentence, 0)->first && word_is(word, "of")))
            return -1;
        if (!is_plain_superlative(sentence, at))
            continue;
        if (found >= 0)
            return -1;
        found = at;
    }
    return found;
}

/* Whether only marks, or the figures after "with", follow the word at @at. */
static gboolean
ends_after(const Sentence *sentence, int at)
{
    do
        at++;
    while (word_at(sentence->words, at)->kind == WORD_MARK);
    return word_at(sentence->words, at)->kind == WORD_NONE ||
           word_is(word_at(sentence->words, at), "with");
}

/* "A, B and C have the most" and "the lowest are A, B and C" give them the first three places. */
static gboolean
has_false_leaders(const Sentence *sentence)
{
    const guint count = sentence->mentions->len;
    const int word = count > 1 && is_one_list(sentence) ? find_sole_superlative(sentence) : -1;
    const Mention *last;
    const Shape *shape;
    int direction;

    if (word < 0)
        return FALSE;
    last = mention_at(sentence, count - 1);
    shape = shape_of(sentence, last->query);
    direction = word_at(sentence->words, word)->cues & CUE_LOWEST ? -1 : 1;
    /* "The highest is A, and B has 5" is two clauses, and so is "A and B trail, and the most…". */
    if (word < last->first ? !ends_after(sentence, last->last)
                           : (words_cues(sentence->words, last->last, word) & CUE_TURN) != 0)
        return FALSE;
    if (!is_one_ranking(sentence, last->query) || !ranks_by_column(sentence, shape))
        return FALSE;
    for (guint i = 0; i < count; i++) {
        if (!can_rank(shape, mention_at(sentence, i)->rows, 1, count, direction))
            return TRUE;
    }
    return FALSE;
}

/* "The top three are A, B and C", and a list of the rows' names that ends in another. */
static gboolean
has_false_list(const Sentence *sentence)
{
    const guint count = sentence->mentions->len;
    const Mention *last = count > 1 ? mention_at(sentence, count - 1) : NULL;
    gboolean is_top = FALSE;

    if (last == NULL || mention_at(sentence, 0)->query != last->query)
        return FALSE;
    for (guint i = 0; i < sentence->unknown->len; i++) {
        const int word = g_array_index(sentence->unknown, int, i);

        if (word > last->last && sentence_is_joined(sentence, last->last, word, 2) &&
            (words_cues(sentence->words, last->last, word) & CUE_TURN) &&
            sentence_is_joined(sentence, last[-1].last, last->first, 1) &&
            is_stranger(sentence, last->query, word))
            return TRUE;
    }
    for (guint i = 0; i < sentence->claims->len; i++) {
        const Figure *figure = &claim_at(sentence, i)->figure;

        is_top |= word_is(word_at(sentence->words, figure->first - 1), "top 前") &&
                  figure->reading.value == count;
    }
    for (guint i = 0; is_top && is_one_ranking(sentence, last->query) && i < count; i++) {
        const Mention *name = mention_at(sentence, i);

        if (name->query == last->query && name->rows->len == 1 &&
            !can_rank(shape_of(sentence, name->query), name->rows, 1, count, 0))
            return TRUE;
    }
    return FALSE;
}

gboolean
misranks(const Sentence *sentence)
{
    return !sentence->is_foreign && (has_false_superlative(sentence) ||
                                     has_false_leaders(sentence) || has_false_list(sentence));
}
