#include "report/arithmetic.h"

#include <math.h>

#define MAX_OPERANDS 12

Attempt
attempt_new(const Sentence *sentence, Claim *claim)
{
    const Figure *figure = &claim->figure;
    const Cues near = sentence_cues_near(sentence, figure);
    const Cues all = sentence->is_foreign ? ~(Cues)0 : sentence->cues;
    const gboolean is_of = word_is(word_at(sentence->words, figure->last + 1), "of as") ||
                           (near & CUE_SHARE) || sentence->is_foreign;
    const gboolean is_change = (near & CUES_OF_CHANGE) || figure->sign != 0;

    return (Attempt){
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
accept(const Attempt *attempt, double value, const char *formula, Term first, Term second)
{
    claim_settle(attempt->claim, SOURCE_DERIVATION, first);
    attempt->claim->terms[1] = second;
    attempt->claim->term_count = strchr(formula, 'B') != NULL ? 2 : 1;
    attempt->claim->formula = formula;
    attempt->claim->value = value;
    return TRUE;
}

gboolean
attempt_offer(const Attempt *attempt, double value, const char *formula, Term first, Term second)
{
    return figure_matches(&attempt->claim->figure, value) &&
           attempt->claim->figure.sign * value >= 0 &&
           accept(attempt, value, formula, first, second);
}

gboolean
attempt_offer_amount(const Attempt *attempt, double value, const char *formula, Term first,
                     Term second)
{
    if (first.query == NO_QUERY || first.column == NO_COLUMN)
        return !is_relative(&attempt->claim->figure) &&
               attempt_offer(attempt, value, formula, first, second);
    return attempt->claim->figure.unit != UNIT_TIMES &&
           figure_fits(&attempt->claim->figure, shape_of(attempt->sentence, first.query),
                       first.column, value) &&
           accept(attempt, value, formula, first, second);
}

static double
position_of(const Attempt *attempt, Term term)
{
    const Shape *shape = term.query == NO_QUERY ? NULL : shape_of(attempt->sentence, term.query);

    return shape != NULL && shape->period != NO_COLUMN && term.rows != NULL
               ? date_position(&shape->columns[shape->period].dates[rows_at(term.rows, 0)])
               : NAN;
}

/* "Rose" and "fell" go from the earlier to the later. */
static gboolean
runs_as_said(const Attempt *attempt, Term now, Term then)
{
    const double time = position_of(attempt, now) - position_of(attempt, then);

    return attempt->direction == 0 || isnan(time) || time == 0 ||
           (time > 0 && (now.value - then.value) * attempt->direction > 0);
}

gboolean
attempt_compare(const Attempt *attempt, Term one, Term base)
{
    const Unit unit = attempt->claim->figure.unit;
    const double gap = one.value - base.value;

    if (unit == UNIT_TIMES)
        return attempt_offer(attempt, one.value / base.value, "A / B", one, base);
    if (!attempt->may_subtract || !runs_as_said(attempt, one, base))
        return FALSE;
    return (unit == UNIT_PERCENT &&
            attempt_offer(attempt, gap / fabs(base.value) * 100, "(A - B) / B × 100", one, base)) ||
           attempt_offer_amount(attempt, gap, "A - B", one, base);
}

gboolean
attempt_compare_both_ways(const Attempt *attempt, Term first, Term second)
{
    return attempt_compare(attempt, first, second) || attempt_compare(attempt, second, first);
}

gboolean
attempt_share(const Attempt *attempt, Term part, Term whole)
{
    const double fraction = part.value / whole.value;

    if (!attempt->may_share || attempt->claim->figure.unit != UNIT_PERCENT)
        return FALSE;
    return attempt_offer(attempt, fraction * 100, "A / B × 100", part, whole) ||
           ((attempt->sentence->cues & (CUE_OTHER | CUE_HEDGED)) &&
            attempt_offer(attempt, 100 - fraction * 100, "100 - A / B × 100", part, whole));
}

gboolean
attempt_relate(const Attempt *attempt, Term first, Term second)
{
    const Figure *figure = &attempt->claim->figure;
    const Term sum = {first.value + second.value, NO_QUERY};

    if (attempt_compare(attempt, first, second) || attempt_share(attempt, first, second))
        return TRUE;
    if (figure->unit == UNIT_PERCENT)
        return attempt->may_share && figure_precision(figure) >= 1e3 &&
               attempt_offer(attempt, first.value / sum.value * 100, "A / (A + B) × 100", first,
                             second);
    return !is_relative(figure) &&
           ((attempt->may_average &&
             attempt_offer(attempt, first.value / second.value, "A / B", first, second)) ||
            (attempt->may_add && attempt_offer(attempt, sum.value, "A + B", first, second)) ||
            (attempt->may_add && figure_precision(figure) >= 1e3 &&
             attempt_offer(attempt, first.value * second.value, "A × B", first, second)));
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
    const Attempt attempt = attempt_new(sentence, claim);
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

        if (first.value != second.value && attempt_relate(&attempt, first, second))
            return TRUE;
    }
    return FALSE;
}
