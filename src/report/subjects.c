/* subjects.c: the rows that a sentence's arithmetic may be about. Keeping these few is what stops
 * a derivation from being found for any number. */
#include "report/sentence.h"

#define MAX_SUBJECTS 24

static void
add_subject(GPtrArray *subjects, const Rows *rows)
{
    for (guint i = 0; i < subjects->len; i++) {
        const Rows *known = subjects->pdata[i];

        if (known->len == rows->len && rows_count_common(known, rows) == rows->len)
            return;
    }
    if (rows->len > 0 && subjects->len < MAX_SUBJECTS)
        g_ptr_array_add(subjects, (Rows *)rows);
}

static void
add_subjects_of(GPtrArray *subjects, const Sentence *sentence, guint query)
{
    const guint all = shape_of(sentence, query)->rows;

    for (guint i = 0; i < sentence->mentions->len; i++) {
        const Mention *name = mention_at(sentence, i);

        if (name->query != query || (name->rows->len == all && all > 1))
            continue;
        add_subject(subjects, name->rows);
        for (guint j = 0; j < i && name->rows->len > 1 && subjects->len < MAX_SUBJECTS; j++) {
            if (mention_at(sentence, j)->query == query)
                add_subject(subjects,
                            rows_common(sentence->pool, name->rows, mention_at(sentence, j)->rows));
        }
    }
    for (guint i = 0; i < sentence->claims->len; i++) {
        const Claim *claim = claim_at(sentence, i);

        if (claim->source == SOURCE_CELL && !claim->is_name && claim->terms[0].query == query)
            add_subject(subjects, claim->terms[0].rows);
    }
}

GPtrArray *
find_subjects(const Sentence *sentence, guint query)
{
    GPtrArray *subjects = g_ptr_array_new();

    add_subjects_of(subjects, sentence, query);
    /* "That is 20% more." */
    if (subjects->len == 0 && sentence->previous != NULL)
        add_subjects_of(subjects, sentence->previous, query);
    return subjects;
}

const Rows *
span_of(const Sentence *sentence, guint query, const Rows *rows)
{
    const Shape *shape = shape_of(sentence, query);
    guint first = 0;
    guint end = shape->timeline_length;
    Rows *span;

    if (shape->timeline == NULL)
        return NULL;
    while (first < end && !rows_hold(rows, shape->timeline[first]))
        first++;
    while (end > first && !rows_hold(rows, shape->timeline[end - 1]))
        end--;
    span = g_array_append_vals(rows_new(sentence->pool), shape->timeline + first, end - first);
    rows_sort(span);
    return span;
}

static void
add_row(GPtrArray *sets, const Sentence *sentence, guint row)
{
    if (row != NO_ROW)
        add_subject(sets, rows_range(sentence->pool, row, row + 1));
}

static gboolean
is_same_series(const Shape *shape, guint first, guint second)
{
    return shape->label == shape->period ||
           g_strcmp0(result_value(shape->result, first, shape->label)->text,
                     result_value(shape->result, second, shape->label)->text) == 0;
}

/* The period before @row in its series, and the same one a year before. */
static void
add_earlier(GPtrArray *sets, const Sentence *sentence, const Shape *shape, guint row)
{
    const Date *dates = shape->columns[shape->period].dates;
    const double position = date_position(&dates[row]);
    double latest = 0;
    guint before = NO_ROW;

    for (guint other = 0; other < shape->rows; other++) {
        const double other_position = date_position(&dates[other]);

        if (other_position >= position || !is_same_series(shape, row, other))
            continue;
        if (other_position > latest) {
            latest = other_position;
            before = other;
        }
        if (dates[other].year + 1 == dates[row].year && dates[other].month == dates[row].month &&
            dates[other].day == dates[row].day)
            add_row(sets, sentence, other);
    }
    add_row(sets, sentence, before);
}

GPtrArray *
find_neighbours(const Sentence *sentence, guint query, const Rows *rows)
{
    const Shape *shape = shape_of(sentence, query);
    const guint row = rows_at(rows, 0);
    GPtrArray *sets = g_ptr_array_new();

    if (rows->len > 1)
        return sets;
    if (shape->period != NO_COLUMN)
        add_earlier(sets, sentence, shape, row);
    if (shape->timeline_length > 0) {
        add_row(sets, sentence, shape->timeline[0]);
        return sets;
    }
    add_row(sets, sentence, row + 1 < shape->rows ? row + 1 : NO_ROW);
    add_row(sets, sentence, row > 0 ? row - 1 : NO_ROW);
    add_row(sets, sentence, row > 0 ? 0 : shape->rows - 1);
    return sets;
}

GPtrArray *
find_picked(const Sentence *sentence, guint query)
{
    const guint rows = shape_of(sentence, query)->rows;
    GPtrArray *sets = g_ptr_array_new();

    for (guint i = 0; i < sentence->claims->len; i++) {
        const Figure *figure = &claim_at(sentence, i)->figure;
        const Word *before = word_at(sentence->words, figure->first - 1);
        const Cues after = word_at(sentence->words, figure->last + 1)->cues;
        guint count;

        if (figure->kind != FIGURE_NUMBER || figure->reading.value >= rows ||
            !((before->cues & (CUE_TOP | CUE_OTHER)) || word_is(before, "these those") ||
              (after & (CUE_HIGHEST | CUE_LOWEST))))
            continue;
        count = (guint)figure->reading.value;
        if (!word_is(before, "top these those 前") && !(after & CUE_HIGHEST))
            add_subject(sets, rows_range(sentence->pool, rows - count, rows));
        if (word_is(before, "next"))
            add_subject(sets, rows_range(sentence->pool, 1, count + 1));
        else if (!word_is(before, "bottom other remaining"))
            add_subject(sets, rows_range(sentence->pool, 0, count));
    }
    return sets;
}

static void
add_list(GPtrArray *own, const Sentence *sentence, guint query, const Rows *list, guint length)
{
    if (length > 1)
        add_subject(own, list);
    if (length == 2 && shape_of(sentence, query)->timeline != NULL)
        add_subject(own, span_of(sentence, query, list));
}

/* "A and B together", and "from March to May". */
static void
add_unions(GPtrArray *own, const Sentence *sentence, guint query, const GPtrArray *subjects)
{
    const Rows *singles = NULL;
    const Rows *list = NULL;
    const Mention *before = NULL;
    guint length = 0;

    for (guint i = 0; i < subjects->len; i++) {
        const Rows *rows = subjects->pdata[i];

        singles = rows->len == 1 ? rows_union(sentence->pool, singles, rows) : singles;
    }
    if (singles != NULL && (sentence->cues & (CUE_TOTAL | CUE_AVERAGE)))
        add_subject(own, singles);
    for (guint i = 0; i < sentence->mentions->len; i++) {
        const Mention *name = mention_at(sentence, i);

        if (name->query != query)
            continue;
        if (before == NULL || before->column != name->column ||
            !sentence_is_joined(sentence, before->last, name->first, 2)) {
            add_list(own, sentence, query, list, length);
            list = NULL;
            length = 0;
        }
        list = rows_union(sentence->pool, list, name->rows);
        length++;
        before = name;
    }
    add_list(own, sentence, query, list, length);
}

GPtrArray *
find_own(const Sentence *sentence, guint query, const GPtrArray *subjects, Binding binding)
{
    g_autoptr(GPtrArray) groups = find_picked(sentence, query);
    GPtrArray *own = g_ptr_array_new();

    for (guint i = 0; i < subjects->len; i++) {
        const Rows *rows = subjects->pdata[i];

        if (!binding.is_firm || rows_count_common(rows, binding.rows) == rows->len)
            add_subject(own, rows);
    }
    add_unions(groups, sentence, query, subjects);
    /* "The U.S. and Canada", where the row is called USA. */
    if (sentence->unknown->len > 0 && binding.rows != NULL && binding.rows->len == 1 &&
        rows_at(binding.rows, 0) < 3 && (sentence->cues & CUE_TOTAL))
        add_subject(groups, rows_range(sentence->pool, 0, MAX(rows_at(binding.rows, 0) + 1, 2)));
    for (guint i = 0; i < groups->len; i++) {
        const Rows *rows = groups->pdata[i];

        if (rows_at(rows, rows->len - 1) < shape_of(sentence, query)->rows &&
            (!binding.is_firm || rows_count_common(rows, binding.rows) > 0))
            add_subject(own, rows);
    }
    if (binding.rows != NULL)
        add_subject(own, binding.rows);
    return own;
}
