/* derivations.c: find the one step of arithmetic that gives a figure.
 *
 * Only steps that the wording calls for are tried, and only on the sentence's subjects. */
#include "report/arithmetic.h"

#include <math.h>

#define MAX_MEASURES 8
/* Any rows are tried for a figure so exact that fewer than one in this many would match. */
#define MIN_ODDS 100

typedef struct {
    const Attempt *attempt;
    const Shape *shape;
    guint query, column;
    GPtrArray *own;      /* the rows that the figure may be of */
    GPtrArray *subjects; /* those that it may be set against */
} Measure;

static Term
sum_of(const Measure *measure, guint column, const Rows *rows)
{
    Term term = {rows->len > 0 ? 0 : NAN, measure->query, column, rows,
                 rows->len > 1 ? "sum" : NULL};

    for (guint i = 0; i < rows->len; i++) {
        const double number = shape_number(measure->shape, rows_at(rows, i), column);

        term.value += isnan(number) && rows->len > 1 ? 0 : number;
    }
    return term;
}

static Term
total_of(const Measure *measure, guint column)
{
    const gboolean is_known = measure->shape->result->truncation == NULL ||
                              (measure->attempt->sentence->cues & CUE_PARTIAL);

    return (Term){is_known ? measure->shape->columns[column].summary.total : NAN, measure->query,
                  column, NULL, "total"};
}

static gboolean
try_alone(const Measure *measure, Term own)
{
    const Attempt *attempt = measure->attempt;
    const ColumnShape *column = &measure->shape->columns[measure->column];
    const Term count = {own.rows->len, NO_QUERY};
    const Term total = total_of(measure, measure->column);
    const Term mean = {column->summary.mean, measure->query, measure->column, NULL, "mean"};

    if (own.rows->len > 1 &&
        (attempt_offer_amount(attempt, own.value, "A", own, own) ||
         (attempt->may_average &&
          attempt_offer_amount(attempt, own.value / count.value, "A / B", own, count))))
        return TRUE;
    if ((column->cues & CUE_RATE) && attempt->claim->figure.unit == UNIT_PERCENT &&
        (attempt->sentence->cues & (CUE_OTHER | CUE_HEDGED)) &&
        (own.value <= 1 ? attempt_offer(attempt, 100 - own.value * 100, "100 - A × 100", own, own)
                        : attempt_offer(attempt, 100 - own.value, "100 - A", own, own)))
        return TRUE;
    if (measure->shape->rows < 2)
        return FALSE;
    return (column->is_additive && attempt_share(attempt, own, total)) ||
           (attempt->may_average && own.rows->len == 1 && attempt_compare(attempt, own, mean)) ||
           ((attempt->sentence->cues & (CUE_OTHER | CUE_HEDGED)) &&
            attempt_offer_amount(attempt, total.value - own.value, "A - B", total, own));
}

static gboolean
try_against(const Measure *measure, Term own, const GPtrArray *others)
{
    const Attempt *attempt = measure->attempt;
    const Word *next = word_at(attempt->sentence->words, attempt->claim->figure.last + 1);

    for (guint i = 0; i < others->len; i++) {
        const Term other = sum_of(measure, measure->column, others->pdata[i]);
        const guint common = rows_count_common(own.rows, other.rows);

        if (common == 0
                ? attempt_compare_both_ways(attempt, own, other) ||
                      (others == measure->subjects && word_is(next, "of as") &&
                       (attempt_share(attempt, own, other) || attempt_share(attempt, other, own)))
                : common == own.rows->len && common < other.rows->len &&
                      attempt_share(attempt, own, other))
            return TRUE;
    }
    return FALSE;
}

/* "Web grew 20%", of a series with a row for each period. */
static gboolean
try_within(const Measure *measure, const Rows *rows)
{
    GPtrArray *pool = measure->attempt->sentence->pool;
    const guint ends[] = {0, 1, rows->len - 2, rows->len - 1};
    Term terms[G_N_ELEMENTS(ends)];

    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++)
        terms[i] = sum_of(measure, measure->column,
                          rows_range(pool, rows_at(rows, ends[i]), rows_at(rows, ends[i]) + 1));
    return attempt_compare_both_ways(measure->attempt, terms[0], terms[3]) ||
           attempt_compare_both_ways(measure->attempt, terms[0], terms[1]) ||
           attempt_compare_both_ways(measure->attempt, terms[2], terms[3]);
}

static gboolean
try_other_columns(const Measure *measure, Term own)
{
    for (guint i = 0; i < MAX_MEASURES; i++) {
        const guint column = measure_at(measure->attempt->sentence, measure->query, i);

        if (column != NO_COLUMN && column != measure->column &&
            attempt_relate(measure->attempt, own, sum_of(measure, column, own.rows)))
            return TRUE;
    }
    return FALSE;
}

static guint
count_rivals(const GPtrArray *subjects, const Rows *own)
{
    guint count = 0;

    for (guint i = 0; i < subjects->len; i++)
        count += rows_count_common(subjects->pdata[i], own) == 0;
    return count;
}

static gboolean
try_subject(const Measure *measure, const Rows *rows)
{
    const Attempt *attempt = measure->attempt;
    const Term own = sum_of(measure, measure->column, rows);
    g_autoptr(GPtrArray) neighbours = NULL;

    if (try_alone(measure, own) || try_against(measure, own, measure->subjects) ||
        try_other_columns(measure, own))
        return TRUE;
    if (rows->len > 1)
        return measure->subjects->len <= 1 && try_within(measure, rows);
    /* In a series, "July fell 61% and August rose" sets each against the month before. */
    if (count_rivals(measure->subjects, rows) > 0 && !(attempt->sentence->cues & CUE_OTHER) &&
        (measure->shape->period == NO_COLUMN || attempt->direction == 0))
        return FALSE;
    neighbours = find_neighbours(attempt->sentence, measure->query, rows);
    return try_against(measure, own, neighbours);
}

/* The rows may be named in a way that cannot be read, such as "the Americas". */
static gboolean
try_any_rows(const Measure *measure)
{
    const Attempt *attempt = measure->attempt;
    const guint rows = measure->shape->rows;
    const double room = figure_precision(&attempt->claim->figure) / MIN_ODDS;
    GPtrArray *pool = attempt->sentence->pool;

    for (guint row = 0; rows <= MIN(room * 2 + 3, 50) && row < rows; row++) {
        const Term one = sum_of(measure, measure->column, rows_range(pool, row, row + 1));

        if (attempt_share(attempt, one, total_of(measure, measure->column)))
            return TRUE;
        for (guint other = 0; rows * rows <= MIN(room, 400) && other < row; other++) {
            const Term two = sum_of(measure, measure->column, rows_range(pool, other, other + 1));

            if (attempt_compare_both_ways(attempt, one, two) ||
                (attempt->may_add &&
                 attempt_offer_amount(attempt, one.value + two.value, "A + B", two, one)))
                return TRUE;
        }
    }
    return FALSE;
}

static void
add_landmarks(const Measure *measure, GPtrArray *sets)
{
    const Summary *summary = &measure->shape->columns[measure->column].summary;
    GPtrArray *pool = measure->attempt->sentence->pool;

    g_ptr_array_add(sets, rows_range(pool, summary->highest, summary->highest + 1));
    if (summary->lowest != summary->highest)
        g_ptr_array_add(sets, rows_range(pool, summary->lowest, summary->lowest + 1));
}

/* With no row named: the whole, its ends and its extremes. */
static gboolean
try_unnamed(const Measure *measure)
{
    const Attempt *attempt = measure->attempt;
    const Rows *all = rows_range(attempt->sentence->pool, 0, measure->shape->rows);
    g_autoptr(GPtrArray) landmarks = g_ptr_array_new();

    add_landmarks(measure, landmarks);
    if (all->len == 1)
        return try_subject(measure, all);
    for (guint i = 0; i < landmarks->len; i++) {
        const Term own = sum_of(measure, measure->column, landmarks->pdata[i]);

        if (try_alone(measure, own) || try_against(measure, own, landmarks))
            return TRUE;
    }
    return try_within(measure, all) ||
           (measure->shape->result->truncation == NULL &&
            try_other_columns(measure, sum_of(measure, measure->column, all))) ||
           try_any_rows(measure);
}

static gboolean
try_measure(const Measure *measure, Binding binding)
{
    for (guint i = 0; i < measure->own->len; i++) {
        if (try_subject(measure, measure->own->pdata[i]))
            return TRUE;
    }
    return !binding.is_firm && try_unnamed(measure);
}

gboolean
derive_from_rows(const Sentence *sentence, Claim *claim, guint query, Binding binding)
{
    const Attempt attempt = attempt_new(sentence, claim);
    g_autoptr(GPtrArray) subjects = find_subjects(sentence, query);
    g_autoptr(GPtrArray) own = find_own(sentence, query, subjects, binding);
    Measure measure = {&attempt, shape_of(sentence, query), query, 0, own, subjects};

    for (guint i = 0; i < MAX_MEASURES; i++) {
        measure.column = measure_at(sentence, query, i);
        if (measure.column == NO_COLUMN)
            break;
        if (try_measure(&measure, binding))
            return TRUE;
    }
    return FALSE;
}
