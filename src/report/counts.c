/* counts.c: trace a figure to a count of rows, to a bound that rows keep, or to a length of time.
 */
#include "report/digest.h"
#include "report/sentence.h"

#include <math.h>

#define MAX_COLUMNS_TRIED 16
#define NEARBY_FIGURES 4
#define WORDS_OF_LACK "no null nulls missing empty blank unknown lack lacks without 空 缺 没"
#define SECONDS_A_DAY 86400.0

static gboolean
offer_count(Claim *claim, guint query, guint column, const Rows *rows, guint count)
{
    return count > 0 && figure_matches(&claim->figure, count) &&
           claim_settle(claim, rows ? SOURCE_DERIVATION : SOURCE_STATISTIC,
                        (Term){count, query, column, rows, "count"});
}

static gboolean
is_beyond(const Figure *bound, double number)
{
    return bound->hedge & CUE_ABOVE ? number >= bound->reading.value
                                    : number <= bound->reading.value;
}

static gboolean
is_bound(const Figure *figure)
{
    return figure->kind == FIGURE_NUMBER && (figure->hedge & (CUE_ABOVE | CUE_BELOW));
}

/* The rows that are equal to @other, or beyond it if it is a bound. */
static const Rows *
rows_meeting(const Sentence *sentence, const Figure *other, guint query, guint column)
{
    const Shape *shape = shape_of(sentence, query);
    const double scale =
        other->unit == UNIT_PERCENT && shape->columns[column].summary.count > 0 &&
                shape_number(shape, shape->columns[column].summary.highest, column) <= 1
            ? 100
            : 1;
    Rows *rows = rows_new(sentence->pool);

    for (guint row = 0; shape->columns[column].role == COLUMN_MEASURE && row < shape->rows; row++) {
        const double number = shape_number(shape, row, column) * scale;

        if (is_bound(other) ? is_beyond(other, number) : figure_matches(other, number))
            g_array_append_val(rows, row);
    }
    return rows;
}

static gboolean
count_by_figures(const Sentence *sentence, Claim *claim, guint query)
{
    const Shape *shape = shape_of(sentence, query);
    const guint own = (guint)(claim - claim_at(sentence, 0));

    for (guint i = own - MIN(own, NEARBY_FIGURES);
         i < MIN(sentence->claims->len, own + NEARBY_FIGURES + 1); i++) {
        const Claim *other = claim_at(sentence, i);

        if (other == claim || other->figure.kind != FIGURE_NUMBER || other->is_name)
            continue;
        for (guint place = 0; place < MIN(shape->width, MAX_COLUMNS_TRIED); place++) {
            const guint column = column_at(sentence, query, place);
            const Rows *rows = rows_meeting(sentence, &other->figure, query, column);

            if (offer_count(claim, query, column, rows, rows->len))
                return TRUE;
        }
    }
    return FALSE;
}

static gboolean
count_subjects(const Sentence *sentence, Claim *claim, guint query)
{
    const Shape *shape = shape_of(sentence, query);
    g_autoptr(GPtrArray) subjects = find_subjects(sentence, query);
    g_autoptr(GPtrArray) own = find_own(sentence, query, subjects, (Binding){0});
    const Rows *named = NULL;

    for (guint i = 0; i < subjects->len; i++)
        named = rows_union(sentence->pool, named, subjects->pdata[i]);
    if (named != NULL)
        g_ptr_array_add(own, (Rows *)named);
    for (guint i = 0; i < own->len; i++) {
        const Rows *rows = own->pdata[i];

        if (offer_count(claim, query, shape->label, rows, rows->len) ||
            ((sentence->cues & (CUE_OTHER | CUE_CHANGE)) && shape->result->truncation == NULL &&
             offer_count(claim, query, shape->label, NULL, shape->rows - rows->len)))
            return TRUE;
    }
    return FALSE;
}

/* The months of a series in which it rose, and those in which it fell. */
static gboolean
count_steps(const Sentence *sentence, Claim *claim, guint query)
{
    const Shape *shape = shape_of(sentence, query);
    const guint column = shape_find(shape, COLUMN_MEASURE, 0);
    const int direction = sentence->cues & CUE_UP ? 1 : -1;
    guint steps = 0;
    guint run = 0;
    guint longest = 0;

    for (guint i = 1; column != NO_COLUMN && i < shape->timeline_length; i++) {
        const double change = shape_number(shape, shape->timeline[i], column) -
                              shape_number(shape, shape->timeline[i - 1], column);

        steps += change * direction > 0;
        run = change * direction > 0 ? run + 1 : 0;
        longest = MAX(longest, run);
    }
    return offer_count(claim, query, column, NULL, steps) ||
           offer_count(claim, query, column, NULL, longest);
}

static gboolean
may_count(const Sentence *sentence, const Claim *claim, guint query)
{
    return shape_of(sentence, query)->result->truncation == NULL ||
           (sentence->cues & CUE_PARTIAL) || (claim->figure.hedge & CUE_ABOVE);
}

static Rows *
null_rows(const Sentence *sentence, const Shape *shape, guint column)
{
    Rows *rows = rows_new(sentence->pool);

    for (guint row = 0; row < shape->rows; row++) {
        if (result_value(shape->result, row, column)->text == NULL)
            g_array_append_val(rows, row);
    }
    return rows;
}

/* A column's distinct values, with NULL or without. */
static gboolean
count_values(const Sentence *sentence, Claim *claim, guint query, gboolean takes_measures)
{
    const Shape *shape = shape_of(sentence, query);

    if (claim->figure.reading.value <= 1 || claim->figure.reading.value >= shape->rows)
        return FALSE;
    for (guint place = 0; place < MIN(shape->width, MAX_COLUMNS_TRIED); place++) {
        const guint column = column_at(sentence, query, place);
        guint count;

        if (shape->columns[column].role == COLUMN_MEASURE && !takes_measures)
            continue;
        count = shape_count_distinct(shape, column);
        if (offer_count(claim, query, column, NULL, count) ||
            (null_rows(sentence, shape, column)->len > 0 &&
             offer_count(claim, query, column, NULL, count - 1)))
            return TRUE;
    }
    return FALSE;
}

static gboolean
count_nulls(const Sentence *sentence, Claim *claim, guint query)
{
    const Shape *shape = shape_of(sentence, query);
    gboolean speaks_of_lack = FALSE;

    for (int at = 0; at < (int)sentence->words->len; at++)
        speaks_of_lack |= word_is(word_at(sentence->words, at), WORDS_OF_LACK);
    for (guint place = 0; speaks_of_lack && place < MIN(shape->width, MAX_COLUMNS_TRIED); place++) {
        const guint column = column_at(sentence, query, place);
        const Rows *rows = null_rows(sentence, shape, column);

        if (offer_count(claim, query, column, rows, rows->len))
            return TRUE;
    }
    return FALSE;
}

static gboolean
is_plain_count(const Sentence *sentence, const Claim *claim)
{
    return claim->figure.kind == FIGURE_NUMBER && claim->figure.unit == UNIT_NONE &&
           claim->figure.reading.step >= 1 && !claim->is_name && !counts_measure(sentence, claim);
}

/* In a short result, "5 orders" is as likely a count that one of its rows holds. */
static gboolean
is_long(const Shape *shape)
{
    return shape->rows > MAX_ROWS_SHOWN_WHOLE;
}

gboolean
is_row_count(const Sentence *sentence, const Claim *claim, guint query)
{
    const Shape *shape = shape_of(sentence, query);
    const Word *noun = word_at(sentence->words, claim->figure.last + 1);

    if (shape->rows < 2 || claim->figure.reading.value != shape->rows ||
        !is_plain_count(sentence, claim) || bind_rows(sentence, claim, query).is_firm)
        return FALSE;
    return word_is(noun, "rows records results entries 行 条") ||
           (is_long(shape) && noun->kind == WORD_LETTERS && noun->cues == 0 &&
            evidence_knows(sentence->evidence, noun) &&
            !(sentence->cues & (CUE_HIGHEST | CUE_LOWEST)));
}

/* "The orders table has 6 columns" is for the catalog to say. */
static gboolean
names_table(const Sentence *sentence)
{
    const Schema *schema = sentence->evidence->schema;

    for (guint i = 0; schema != NULL && i < schema->tables->len; i++) {
        if (strcasestr(sentence->text, ((const Table *)schema->tables->pdata[i])->name) != NULL)
            return TRUE;
    }
    return FALSE;
}

gboolean
trace_to_size(const Sentence *sentence, Claim *claim, guint query)
{
    const Shape *shape = shape_of(sentence, query);
    const Word *next = word_at(sentence->words, claim->figure.last + 1);
    const gboolean is_distinct = word_is(next, "distinct unique different");

    if (is_row_count(sentence, claim, query))
        return may_count(sentence, claim, query) &&
               offer_count(claim, query, NO_COLUMN, NULL, shape->rows);
    if (!is_plain_count(sentence, claim))
        return FALSE;
    if (!word_is(next, "columns 列"))
        return (is_distinct || (is_long(shape) && is_plural_of_label(shape, next))) &&
               may_count(sentence, claim, query) && !bind_rows(sentence, claim, query).is_firm &&
               count_values(sentence, claim, query, is_distinct);
    if (names_table(sentence) || !offer_count(claim, query, NO_COLUMN, NULL, shape->width))
        return FALSE;
    claim->formula = "count(columns)";
    return TRUE;
}

gboolean
trace_to_count(const Sentence *sentence, Claim *claim, guint query)
{
    const Shape *shape = shape_of(sentence, query);
    const Figure *figure = &claim->figure;
    const Word *next = word_at(sentence->words, figure->last + 1);
    const gboolean is_before_noun =
        (next->kind == WORD_LETTERS || next->kind == WORD_HAN) && next->cues == 0;
    const gboolean is_occurrence =
        figure->unit == UNIT_TIMES &&
        word_is(word_at(sentence->words, figure->first - 1), "appears occurs listed");
    const gboolean is_whole = may_count(sentence, claim, query);

    /* The one row of a count is what gets mistaken for it. */
    if ((figure->unit != UNIT_NONE && figure->unit != UNIT_SECONDS && !is_occurrence) ||
        figure->reading.step < 1 ||
        (shape->rows == 1 && (shape->label == NO_COLUMN || !is_before_noun)) ||
        counts_measure(sentence, claim))
        return FALSE;
    /* "Rock has 25" is about Rock, however many rows there are. */
    if (is_whole &&
        (is_before_noun || !bind_rows(sentence, claim, query).is_firm ||
         word_is(word_at(sentence->words, figure->first - 1), "of all the these")) &&
        offer_count(claim, query, NO_COLUMN, NULL, shape->rows))
        return TRUE;
    return is_whole &&
           (count_values(sentence, claim, query, FALSE) || count_nulls(sentence, claim, query) ||
            count_subjects(sentence, claim, query) || count_by_figures(sentence, claim, query) ||
            (figure->unit == UNIT_SECONDS && (sentence->cues & (CUE_UP | CUE_DOWN)) &&
             count_steps(sentence, claim, query)));
}

static gboolean
is_counted(const Sentence *sentence, const Claim *bound, const Rows *rows)
{
    for (guint i = 0; i < sentence->claims->len; i++) {
        if (claim_at(sentence, i) != bound &&
            figure_matches(&claim_at(sentence, i)->figure, rows->len))
            return TRUE;
    }
    return FALSE;
}

/* "Three months passed 5,000", "A and B are over 50" and "the rest are under 10". */
gboolean
trace_to_threshold(const Sentence *sentence, Claim *claim, guint query, Binding binding)
{
    const Shape *shape = shape_of(sentence, query);
    const Figure *figure = &claim->figure;

    for (guint place = 0; is_bound(figure) && place < MIN(shape->width, MAX_COLUMNS_TRIED);
         place++) {
        const guint column = column_at(sentence, query, place);
        const Rows *rows = rows_meeting(sentence, figure, query, column);
        double nearest = INFINITY;
        gboolean is_kept;

        for (guint i = 0; i < rows->len; i++)
            nearest = MIN(nearest, fabs(shape_number(shape, rows_at(rows, i), column) -
                                        figure->reading.value));
        if (binding.is_firm)
            is_kept = rows_count_common(rows, binding.rows) == binding.rows->len;
        else
            is_kept = rows->len == shape->rows ||
                      ((sentence->cues & CUE_OTHER) && rows->len * 2 >= shape->rows);
        /* A bound that is far from every value is more likely about another column. */
        if (rows->len > 0 && (is_counted(sentence, claim, rows) ||
                              (is_kept && figure->unit != UNIT_PERCENT &&
                               figure->unit != UNIT_TIMES && nearest <= figure->reading.value / 2)))
            return claim_settle(claim, SOURCE_DERIVATION,
                                (Term){figure->reading.value, query, column, rows, "bound"});
    }
    return FALSE;
}

static gboolean
offer_span(const Sentence *sentence, Claim *claim, guint query, const Rows *rows)
{
    const Shape *shape = shape_of(sentence, query);
    const double days_each = claim->figure.unit_size / SECONDS_A_DAY;
    double earliest = INFINITY;
    double latest = -INFINITY;
    double length;

    for (guint column = 0; column < MIN(shape->width, MAX_COLUMNS_TRIED); column++) {
        const Date *dates = shape->columns[column].dates;

        for (guint i = 0; dates != NULL && i < rows->len; i++) {
            const Date *date = &dates[rows_at(rows, i)];

            earliest = date->year > 0 ? MIN(earliest, date_position(date)) : earliest;
            latest = date->year > 0 ? MAX(latest, date_position(date)) : latest;
        }
    }
    length = (latest - earliest) / days_each;
    /* Both ends may be counted. */
    return length > 0 &&
           (figure_matches(&claim->figure, length) ||
            figure_matches(&claim->figure, floor(length) + 1)) &&
           claim_settle(claim, SOURCE_DERIVATION,
                        (Term){length, query, shape->period, rows, "span"});
}

gboolean
trace_to_duration(const Sentence *sentence, Claim *claim, guint query)
{
    const Shape *shape = shape_of(sentence, query);
    g_autoptr(GPtrArray) subjects = NULL;
    const Rows *named = NULL;

    if (claim->figure.unit != UNIT_SECONDS || shape->period == NO_COLUMN)
        return FALSE;
    subjects = find_subjects(sentence, query);
    for (guint i = 0; i < subjects->len; i++)
        named = rows_union(sentence->pool, named, subjects->pdata[i]);
    return (named != NULL && offer_span(sentence, claim, query, named)) ||
           offer_span(sentence, claim, query, rows_range(sentence->pool, 0, shape->rows));
}
