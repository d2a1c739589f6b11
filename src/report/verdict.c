/* verdict.c: try the sources of each figure in a sentence, the plainest first. */
#include "report/sentence.h"

/* Binding costs their square, and no sentence for people has so many. */
#define MAX_NAMES_AND_FIGURES 400

/* "The top 3" picks rows. */
static gboolean
trace_selection(const Sentence *sentence, Claim *claim)
{
    const Figure *figure = &claim->figure;

    if (!(word_at(sentence->words, figure->first - 1)->cues & CUE_TOP) &&
        !(word_at(sentence->words, figure->last + 1)->cues & (CUE_HIGHEST | CUE_LOWEST)))
        return FALSE;
    if ((figure->unit != UNIT_NONE && figure->unit != UNIT_SECONDS) || figure->reading.step != 1)
        return FALSE;
    for (guint query = 0; query < sentence->evidence->shapes->len; query++) {
        if (figure->reading.value <= shape_of(sentence, query)->rows)
            return trace_to_text(sentence, claim, TRUE) ||
                   claim_settle(claim, SOURCE_STATISTIC,
                                (Term){figure->reading.value, query, NO_COLUMN, NULL, "count"});
    }
    return FALSE;
}

static gboolean
trace_directly(const Sentence *sentence, Claim *claim)
{
    const guint queries = sentence->evidence->shapes->len;
    g_autofree Binding *bindings = g_new0(Binding, queries);

    if (claim->figure.kind == FIGURE_RANK && !claim->is_name && trace_rank(sentence, claim))
        return TRUE;
    if (claim->figure.kind == FIGURE_NUMBER && trace_selection(sentence, claim))
        return TRUE;
    for (guint query = 0; claim->is_name && query < queries; query++) {
        if (trace_date(sentence, claim, query))
            return TRUE;
    }
    for (guint query = 0; claim->figure.kind != FIGURE_RANK && query < queries; query++) {
        bindings[query] = bind_rows(sentence, claim, query);
        if (trace_to_size(sentence, claim, query) ||
            (!is_row_count(sentence, claim, query) && !is_of_other_query(sentence, claim, query) &&
             trace_to_cell(sentence, claim, query, bindings[query])))
            return TRUE;
    }
    for (guint query = 0; claim->figure.kind == FIGURE_NUMBER && query < queries; query++) {
        if (trace_to_statistic(sentence, claim, query, bindings[query]))
            return TRUE;
    }
    return FALSE;
}

static gboolean
trace_by_arithmetic(const Sentence *sentence, Claim *claim)
{
    for (guint query = 0; query < sentence->evidence->shapes->len; query++) {
        const Binding binding = bind_rows(sentence, claim, query);

        if (shape_of(sentence, query)->rows > 0 &&
            (trace_to_count(sentence, claim, query) ||
             derive_from_rows(sentence, claim, query, binding) ||
             trace_to_threshold(sentence, claim, query, binding) ||
             trace_to_duration(sentence, claim, query)))
            return TRUE;
    }
    return derive_from_figures(sentence, claim);
}

/* It is in a cell, but not of the row that the sentence names. */
static gboolean
is_misplaced(const Sentence *sentence, Claim claim)
{
    for (guint query = 0; query < sentence->evidence->shapes->len; query++) {
        if (trace_to_cell(sentence, &claim, query, (Binding){0}))
            return TRUE;
    }
    return FALSE;
}

/* "Germany has 5." */
static gboolean
is_bare_amount(const Sentence *sentence, const Figure *figure)
{
    const Word *next = word_at(sentence->words, figure->last + 1);

    return figure->kind == FIGURE_NUMBER && figure->unit == UNIT_NONE &&
           word_is(word_at(sentence->words, figure->first - 1), "has have had with") &&
           (next->kind == WORD_NONE || word_is(next, ". , ; each apiece"));
}

static gboolean
trace_to_context(const Sentence *sentence, Claim *claim)
{
    gboolean is_of_row = FALSE;

    if (claim->figure.kind == FIGURE_RANK)
        return FALSE;
    for (guint query = 0; query < sentence->evidence->shapes->len; query++)
        is_of_row |= bind_rows(sentence, claim, query).is_firm;
    /* "Germany has 5 customers" is not true because the question asks for the top 5. */
    if (is_of_row && claim->figure.hedge == 0 &&
        (counts_measure(sentence, claim) || is_bare_amount(sentence, &claim->figure)) &&
        !(sentence_cues_near(sentence, &claim->figure) & (CUES_OF_CHANGE | CUE_OTHER)))
        return FALSE;
    return trace_to_text(sentence, claim, is_misplaced(sentence, *claim)) ||
           trace_to_calendar(sentence, claim);
}

/* Arithmetic and quotes may lean on the figures that the steps before it have traced. */
gboolean
sentence_check(const Sentence *sentence)
{
    gboolean is_traced = TRUE;

    if (sentence->claims->len + sentence->mentions->len > MAX_NAMES_AND_FIGURES)
        return FALSE;
    for (guint i = 0; i < sentence->claims->len; i++) {
        if (!trace_directly(sentence, claim_at(sentence, i)))
            trace_to_context(sentence, claim_at(sentence, i));
    }
    for (int round = 0; round < 2; round++) {
        is_traced = TRUE;
        for (guint i = 0; i < sentence->claims->len; i++) {
            Claim *claim = claim_at(sentence, i);

            is_traced &=
                claim->source != SOURCE_NONE ||
                (claim->figure.kind == FIGURE_NUMBER && trace_by_arithmetic(sentence, claim)) ||
                (claim->figure.kind != FIGURE_RANK && trace_to_catalog(sentence, claim)) ||
                trace_to_context(sentence, claim);
        }
    }
    return is_traced && !misranks(sentence);
}
