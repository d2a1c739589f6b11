/* derivations.c: find the one step of arithmetic that gives a figure.
 *
 * Only steps that the wording calls for are tried, and only on the sentence's subjects. */
#include "report/sentence.h"

#include <math.h>

#define MAX_MEASURES 8
#define MAX_OPERANDS 12
/* Any rows are tried for a figure so exact that fewer than one in this many would match. */
#define MIN_ODDS 100

typedef struct {
    const Sentence *sentence;
    Claim *claim;
    gboolean may_add, may_average, may_subtract, may_share;
    int direction; /* that the wording gives a change, or 0 */
} Search;

static Search
search_for(const Sentence *sentence, Claim *claim)
{
    const Figure *figure = &claim->figure;
    const Cues near = sentence_cues_near(sentence, figure);
    const Cues all = sentence->is_foreign ? ~(Cues)0 : sentence->cues;
    const gboolean is_of = word_is(word_at(sentence->words, figure->last + 1), "of as") ||
                           (near & CUE_SHARE) || sentence->is_foreign;
    const gboolean is_change = (near & CUES_OF_CHANGE) || figure->sign != 0;

    return (Search){
        sentence,
        claim,
        .may_add = (all & CUE_TOTAL) != 0,
        .may_average = (all & CUE_AVERAGE) != 0,
        .may_subtract = is_change || sentence->is_foreign || ((all & CUES_OF_CHANGE) && !is_of),
        .may_share = is_of || !is_change,
        .direction = ((near & CUE_UP) != 0) - ((near & CUE_DOWN) != 0),
    };
}

static gboolean
is_relative(const Figure *figure)
{
    return figure->unit == UNIT_PERCENT || figure->unit == UNIT_TIMES ||
           figure->unit == UNIT_POINTS;
}

static gboolean
accept(const Search *search, double value, const char *formula, Term first, Term second)
{
    claim_settle(search->claim, SOURCE_DERIVATION, first);
    search->claim->terms[1] = second;
    search->claim->term_count = strchr(formula, 'B') != NULL ? 2 : 1;
    search->claim->formula = formula;
    search->claim->value = value;
    return TRUE;
}

static gboolean
offer(const Search *search, double value, const char *formula, Term first, Term second)
{
    return figure_matches(&search->claim->figure, value) &&
           search->claim->figure.sign * value >= 0 && accept(search, value, formula, first, second);
}

/* A value in the unit of @first's column. */
static gboolean
offer_amount(const Search *search, double value, const char *formula, Term first, Term second)
{
    if (first.query == NO_QUERY || first.column == NO_COLUMN)
        return !is_relative(&search->claim->figure) && offer(search, value, formula, first, second);
    return search->claim->figure.unit != UNIT_TIMES &&
           figure_fits(&search->claim->figure, shape_of(search->sentence, first.query),
                       first.column, value) &&
           accept(search, value, formula, first, second);
}

static double
position_of(const Search *search, Term term)
{
    const Shape *shape = term.query == NO_QUERY ? NULL : shape_of(search->sentence, term.query);

    return shape != NULL && shape->period != NO_COLUMN && term.rows != NULL
               ? date_position(&shape->columns[shape->period].dates[rows_at(term.rows, 0)])
               : NAN;
}

/* "Rose" and "fell" go from the earlier to the later. */
static gboolean
runs_as_said(const Search *search, Term now, Term then)
{
    const double time = position_of(search, now) - position_of(search, then);

    return search->direction == 0 || isnan(time) || time == 0 ||
           (time > 0 && (now.value - then.value) * search->direction > 0);
}

/* Two numbers of one kind. */
static gboolean
compare(const Search *search, Term one, Term base)
{
    const Unit unit = search->claim->figure.unit;
    const double gap = one.value - base.value;

    if (unit == UNIT_TIMES)
        return offer(search, one.value / base.value, "A / B", one, base);
    if (!search->may_subtract || !runs_as_said(search, one, base))
        return FALSE;
    return (unit == UNIT_PERCENT &&
            offer(search, gap / fabs(base.value) * 100, "(A - B) / B × 100", one, base)) ||
           offer_amount(search, gap, "A - B", one, base);
}

static gboolean
compare_both_ways(const Search *search, Term first, Term second)
{
    return compare(search, first, second) || compare(search, second, first);
}

static gboolean
share(const Search *search, Term part, Term whole)
{
    const double fraction = part.value / whole.value;

    if (!search->may_share || search->claim->figure.unit != UNIT_PERCENT)
        return FALSE;
    return offer(search, fraction * 100, "A / B × 100", part, whole) ||
           ((search->sentence->cues & CUE_OTHER) &&
            offer(search, 100 - fraction * 100, "100 - A / B × 100", part, whole));
}

/* Two numbers of any kinds. */
static gboolean
relate(const Search *search, Term first, Term second)
{
    const Figure *figure = &search->claim->figure;
    const Term sum = {first.value + second.value, NO_QUERY};

    if (compare(search, first, second) || share(search, first, second))
        return TRUE;
    if (figure->unit == UNIT_PERCENT)
        return search->may_share && figure_precision(figure) >= 1e3 &&
               offer(search, first.value / sum.value * 100, "A / (A + B) × 100", first, second);
    return !is_relative(figure) &&
           ((search->may_average &&
             offer(search, first.value / second.value, "A / B", first, second)) ||
            (search->may_add && offer(search, sum.value, "A + B", first, second)) ||
            (search->may_add && figure_precision(figure) >= 1e3 &&
             offer(search, first.value * second.value, "A × B", first, second)));
}

typedef struct {
    const Search *search;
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
                              (measure->search->sentence->cues & CUE_PARTIAL);

    return (Term){is_known ? measure->shape->columns[column].summary.total : NAN, measure->query,
                  column, NULL, "total"};
}

static gboolean
try_alone(const Measure *measure, Term own)
{
    const Search *search = measure->search;
    const ColumnShape *column = &measure->shape->columns[measure->column];
    const Term count = {own.rows->len, NO_QUERY};
    const Term total = total_of(measure, measure->column);
    const Term mean = {column->summary.mean, measure->query, measure->column, NULL, "mean"};

    if (own.rows->len > 1 && (offer_amount(search, own.value, "A", own, own) ||
                              (search->may_average &&
                               offer_amount(search, own.value / count.value, "A / B", own, count))))
        return TRUE;
    if ((column->cues & CUE_RATE) && search->claim->figure.unit == UNIT_PERCENT &&
        (search->sentence->cues & (CUE_OTHER | CUE_HEDGED)) &&
        (own.value <= 1 ? offer(search, 100 - own.value * 100, "100 - A × 100", own, own)
                        : offer(search, 100 - own.value, "100 - A", own, own)))
        return TRUE;
    if (measure->shape->rows < 2)
        return FALSE;
    return (column->is_additive && share(search, own, total)) ||
           (search->may_average && own.rows->len == 1 && compare(search, own, mean)) ||
           ((search->sentence->cues & CUE_OTHER) &&
            offer_amount(search, total.value - own.value, "A - B", total, own));
}

static gboolean
try_against(const Measure *measure, Term own, const GPtrArray *others)
{
    const Search *search = measure->search;
    const Word *next = word_at(search->sentence->words, search->claim->figure.last + 1);

    for (guint i = 0; i < others->len; i++) {
        const Term other = sum_of(measure, measure->column, others->pdata[i]);
        const guint common = rows_count_common(own.rows, other.rows);

        if (common == 0
                ? compare_both_ways(search, own, other) ||
                      (others == measure->subjects && word_is(next, "of as") &&
                       (share(search, own, other) || share(search, other, own)))
                : common == own.rows->len && common < other.rows->len && share(search, own, other))
            return TRUE;
    }
    return FALSE;
}

/* "Web grew 20%", of a series with a row for each period. */
static gboolean
try_within(const Measure *measure, const Rows *rows)
{
    GPtrArray *pool = measure->search->sentence->pool;
    const guint ends[] = {0, 1, rows->len - 2, rows->len - 1};
    Term terms[G_N_ELEMENTS(ends)];

    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++)
        terms[i] = sum_of(measure, measure->column,
                          rows_range(pool, rows_at(rows, ends[i]), rows_at(rows, ends[i]) + 1));
    return compare_both_ways(measure->search, terms[0], terms[3]) ||
           compare_both_ways(measure->search, terms[0], terms[1]) ||
           compare_both_ways(measure->search, terms[2], terms[3]);
}

static gboolean
try_other_columns(const Measure *measure, Term own)
{
    guint column = shape_find(measure->shape, COLUMN_MEASURE, 0);

    for (int count = 0; column != NO_COLUMN && count < MAX_MEASURES; count++) {
        if (column != measure->column &&
            relate(measure->search, own, sum_of(measure, column, own.rows)))
            return TRUE;
        column = shape_find(measure->shape, COLUMN_MEASURE, column + 1);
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
    const Search *search = measure->search;
    const Term own = sum_of(measure, measure->column, rows);
    g_autoptr(GPtrArray) neighbours = NULL;

    if (try_alone(measure, own) || try_against(measure, own, measure->subjects) ||
        try_other_columns(measure, own))
        return TRUE;
    if (rows->len > 1)
        return measure->subjects->len <= 1 && try_within(measure, rows);
    /* In a series, "July fell 61% and August rose" sets each against the month before. */
    if (count_rivals(measure->subjects, rows) > 0 && !(search->sentence->cues & CUE_OTHER) &&
        (measure->shape->period == NO_COLUMN || search->direction == 0))
        return FALSE;
    neighbours = find_neighbours(search->sentence, measure->query, rows);
    return try_against(measure, own, neighbours);
}

/* The rows may be named in a way that cannot be read, such as "the Americas". */
static gboolean
try_any_rows(const Measure *measure)
{
    const Search *search = measure->search;
    const guint rows = measure->shape->rows;
    const double room = figure_precision(&search->claim->figure) / MIN_ODDS;
    GPtrArray *pool = search->sentence->pool;

    for (guint row = 0; rows <= MIN(room * 2 + 3, 50) && row < rows; row++) {
        const Term one = sum_of(measure, measure->column, rows_range(pool, row, row + 1));

        if (share(search, one, total_of(measure, measure->column)))
            return TRUE;
        for (guint other = 0; rows * rows <= MIN(room, 400) && other < row; other++) {
            const Term two = sum_of(measure, measure->column, rows_range(pool, other, other + 1));

            if (compare_both_ways(search, one, two) ||
                (search->may_add && offer_amount(search, one.value + two.value, "A + B", two, one)))
                return TRUE;
        }
    }
    return FALSE;
}

static void
add_landmarks(const Measure *measure, GPtrArray *sets)
{
    const Summary *summary = &measure->shape->columns[measure->column].summary;
    GPtrArray *pool = measure->search->sentence->pool;

    g_ptr_array_add(sets, rows_range(pool, summary->highest, summary->highest + 1));
    if (summary->lowest != summary->highest)
        g_ptr_array_add(sets, rows_range(pool, summary->lowest, summary->lowest + 1));
}

/* With no row named: the whole, its ends and its extremes. */
static gboolean
try_unnamed(const Measure *measure)
{
    const Search *search = measure->search;
    const Rows *all = rows_range(search->sentence->pool, 0, measure->shape->rows);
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
    const Search search = search_for(sentence, claim);
    g_autoptr(GPtrArray) subjects = find_subjects(sentence, query);
    g_autoptr(GPtrArray) own = find_own(sentence, query, subjects, binding);
    Measure measure = {&search, shape_of(sentence, query), query, 0, own, subjects};

    for (int count = 0; count < MAX_MEASURES; count++, measure.column++) {
        measure.column = shape_find(measure.shape, COLUMN_MEASURE, measure.column);
        if (measure.column == NO_COLUMN)
            break;
        if (try_measure(&measure, binding))
            return TRUE;
    }
    return FALSE;
}

static void
add_operand(GArray *operands, Term term)
{
    if (isfinite(term.value) && operands->len < MAX_OPERANDS)
        g_array_append_val(operands, term);
}

/* The sentence's own figures, and each query's one row. */
static GArray *
find_operands(const Sentence *sentence)
{
    const GPtrArray *shapes = sentence->evidence->shapes;
    GArray *operands = g_array_new(FALSE, FALSE, sizeof(Term));

    for (const Sentence *source = sentence; source != NULL && operands->len == 0;
         source = source == sentence ? sentence->previous : NULL) {
        for (guint i = 0; i < source->claims->len; i++) {
            const Claim *claim = claim_at(source, i);
            const gboolean is_plain = claim->formula == NULL || strlen(claim->formula) == 1;

            if (claim->source != SOURCE_NONE && claim->figure.kind == FIGURE_NUMBER &&
                !claim->is_name && claim->figure.date.year == 0)
                add_operand(operands, is_plain ? claim->terms[0] : (Term){claim->value, NO_QUERY});
        }
    }
    for (guint query = 0; query < shapes->len; query++) {
        const Shape *shape = shapes->pdata[query];

        for (guint column = 0; shape->rows == 1 && column < MIN(shape->width, MAX_OPERANDS);
             column++) {
            if (shape->columns[column].role == COLUMN_MEASURE)
                add_operand(operands, term_of_cell(sentence, query, 0, column));
        }
    }
    return operands;
}

gboolean
derive_from_figures(const Sentence *sentence, Claim *claim)
{
    const Search search = search_for(sentence, claim);
    g_autoptr(GArray) operands = find_operands(sentence);
    const GArray *quotes = evidence_quotes(sentence->evidence);
    const guint own = operands->len;

    /* "That is 20% more than last year", after an answer about last year. */
    for (guint i = quotes->len; i-- > 0 && operands->len < own + 3;) {
        const Quote *quote = &g_array_index(quotes, Quote, i);

        if (quote->kind == SOURCE_EARLIER_ANSWER && quote->figure.kind == FIGURE_NUMBER &&
            quote->figure.date.year == 0 && !is_relative(&quote->figure))
            add_operand(operands, (Term){quote->figure.reading.value, NO_QUERY});
    }
    for (guint i = 0; i < operands->len * operands->len; i++) {
        const Term first = g_array_index(operands, Term, i / operands->len);
        const Term second = g_array_index(operands, Term, i % operands->len);

        if (first.value != second.value && relate(&search, first, second))
            return TRUE;
    }
    return FALSE;
}
