/* cells.c: trace a figure to a cell, or to a column's statistics. */
#include "base/text.h"
#include "report/digest.h"
#include "report/sentence.h"

#include <math.h>

gboolean
claim_settle(Claim *claim, SourceKind source, Term term)
{
    claim->source = source;
    claim->terms[0] = term;
    claim->term_count = 1;
    claim->value = term.value;
    return TRUE;
}

Term
term_of_cell(const Sentence *sentence, guint query, guint row, guint column)
{
    return (Term){shape_number(shape_of(sentence, query), row, column), query, column,
                  rows_range(sentence->pool, row, row + 1)};
}

/* Past 2^53 a double cannot tell the last digits apart. */
static gboolean
has_same_digits(const Sentence *sentence, const Figure *figure, const Value *value)
{
    const char *digits = value->text + (value->text[0] == '-');

    if (figure->reading.value < 0x1p53 || value->type == ASKDB_VALUE_REAL ||
        figure->reading.step > 1 || figure->hedge != 0)
        return TRUE;
    for (int at = figure->first; at <= figure->last; at++) {
        const Word *word = word_at(sentence->words, at);

        if (word->kind != WORD_DIGITS || word->end - word->start > strlen(word->key))
            continue;
        digits += *digits == '.';
        if (!g_str_has_prefix(digits, word->key))
            return FALSE;
        digits += strlen(word->key);
    }
    return TRUE;
}

static gboolean
cell_holds(const Sentence *sentence, const Claim *claim, const Shape *shape, guint row,
           guint column)
{
    const Value *value = result_value(shape->result, row, column);
    const Figure *figure = &claim->figure;

    if (value->type == ASKDB_VALUE_TEXT)
        return (shape->columns[column].role == COLUMN_LABEL || strlen(value->text) <= 2) &&
               text_holds_figure(value->text, figure);
    return figure->kind != FIGURE_DATE &&
           figure_fits(figure, shape, column, shape_number(shape, row, column)) &&
           has_same_digits(sentence, figure, value) &&
           !is_of_other_things(sentence, claim, shape, &shape->columns[column]);
}

static gboolean
is_named(const Sentence *sentence, guint query, guint row)
{
    for (guint i = 0; sentence != NULL && i < sentence->mentions->len; i++) {
        const Mention *mention = mention_at(sentence, i);

        if (mention->query == query && (row == NO_ROW || rows_hold(mention->rows, row)))
            return TRUE;
    }
    return FALSE;
}

static gboolean
is_given_to_stranger(const Sentence *sentence, const Claim *claim, guint query, guint row)
{
    const Shape *shape = shape_of(sentence, query);
    const int clause = word_at(sentence->words, claim->figure.first)->clause;

    return sentence->unknown->len > 0 && shape->label != NO_COLUMN &&
           is_proper_name(result_value(shape->result, row, shape->label)->text) &&
           !is_named(sentence, query, row) &&
           names_stranger(sentence, query, is_named(sentence, query, NO_ROW) ? clause : -1);
}

/* "The total is 103" and "it averaged 103", where 103 is one row's. */
static gboolean
passes_row_for_all(const Sentence *sentence, const Claim *claim, const Shape *shape, guint row,
                   guint column)
{
    const Cues near = sentence_cues_near(sentence, &claim->figure);
    const Cues own = shape->columns[column].cues;
    const char *label =
        shape->label == NO_COLUMN ? NULL : result_value(shape->result, row, shape->label)->text;
    gboolean is_of_all = FALSE;

    if (shape->rows < 2 || label == NULL || shape->columns[column].role != COLUMN_MEASURE ||
        (shape->timeline == NULL && !is_proper_name(label)) ||
        text_contains_any(label, (const char *[]){"total", "all", "av", NULL}) ||
        sentence->is_foreign || sentence->unknown->len > 0 || claim->figure.hedge != 0 ||
        ((sentence->cues | near) &
         (CUE_HIGHEST | CUE_LOWEST | CUE_TOP | CUE_OTHER | CUE_RANGE | CUES_OF_CHANGE)))
        return FALSE;
    for (int at = 0; at < (int)sentence->words->len; at++) {
        const Word *word = word_at(sentence->words, at);

        if (word->clause == word_at(sentence->words, claim->figure.first)->clause)
            is_of_all |= (word_is(word, "total totals totaled totalled overall altogether") &&
                          !(own & CUE_TOTAL)) ||
                         (word_is(word, "average averages averaged mean") && !(own & CUE_AVERAGE));
    }
    return is_of_all;
}

static gboolean
try_cell(const Sentence *sentence, Claim *claim, CellPlace cell, Binding binding)
{
    const Shape *shape = shape_of(sentence, cell.query);

    return cell_holds(sentence, claim, shape, cell.row, cell.column) &&
           (binding.rows || !passes_row_for_all(sentence, claim, shape, cell.row, cell.column)) &&
           !is_given_to_stranger(sentence, claim, cell.query, cell.row) &&
           claim_settle(claim, SOURCE_CELL,
                        term_of_cell(sentence, cell.query, cell.row, cell.column));
}

/* From @first down to before @end, counting only the bound rows if there are any. */
static gboolean
try_rows(const Sentence *sentence, Claim *claim, CellPlace first, guint end, Binding binding)
{
    for (guint i = first.row; i < end; i++) {
        const guint row = binding.rows ? rows_at(binding.rows, i) : i;

        if (try_cell(sentence, claim, (CellPlace){first.query, row, first.column}, binding))
            return TRUE;
    }
    return FALSE;
}

/* The digest gives each of these with the name of its row. */
static gboolean
try_told(const Sentence *sentence, Claim *claim, guint query, guint column, Binding binding)
{
    const Shape *shape = shape_of(sentence, query);

    for (guint i = 0; i < shape->columns[column].told_count; i++) {
        const guint row = shape->columns[column].told[i];

        if ((binding.rows == NULL || rows_hold(binding.rows, row)) &&
            (try_cell(sentence, claim, (CellPlace){query, row, column}, binding) ||
             (shape->label != NO_COLUMN &&
              try_cell(sentence, claim, (CellPlace){query, row, shape->label}, binding))))
            return TRUE;
    }
    return FALSE;
}

gboolean
trace_to_cell(const Sentence *sentence, Claim *claim, guint query, Binding binding)
{
    const Shape *shape = shape_of(sentence, query);
    const guint count = binding.rows ? binding.rows->len : shape->rows;
    const guint shown = MIN(count, MAX_ROWS_SHOWN_WHOLE);
    /* Among many rows some cell is near any number, and the model has seen only a few. */
    const gboolean is_exact = figure_precision(&claim->figure) >= 1000.0 * count;

    for (guint place = 0; place < shape->width; place++) {
        const guint column = column_at(sentence, query, place);

        if (try_rows(sentence, claim, (CellPlace){query, 0, column}, shown, binding) ||
            (shown < count && try_told(sentence, claim, query, column, binding)))
            return TRUE;
    }
    for (guint place = 0; is_exact && place < shape->width; place++) {
        const CellPlace first = {query, shown, column_at(sentence, query, place)};

        if (try_rows(sentence, claim, first, count, binding))
            return TRUE;
    }
    return FALSE;
}

/* "35% of the shop's 400". */
static gboolean
follows_of(const Sentence *sentence, const Figure *figure)
{
    const int clause = word_at(sentence->words, figure->first)->clause;

    for (int at = figure->first - 1;
         at >= figure->first - 5 && word_at(sentence->words, at)->clause == clause; at--) {
        if (word_is(word_at(sentence->words, at), "of"))
            return TRUE;
    }
    return FALSE;
}

gboolean
trace_to_statistic(const Sentence *sentence, Claim *claim, guint query, Binding binding)
{
    const Shape *shape = shape_of(sentence, query);
    const Figure *figure = &claim->figure;
    const gboolean is_part_of = follows_of(sentence, figure);
    const gboolean may_be_total = !binding.is_firm || is_part_of || sentence->is_foreign ||
                                  (sentence_cues_near(sentence, figure) & CUE_TOTAL);
    /* "Germany has 62 on average" gives one row what is everyone's. */
    const gboolean is_of_one = binding.is_firm && binding.rows->len == 1 &&
                               sentence->claims->len == 1 && sentence->mentions->len == 1 &&
                               !(sentence->cues & (CUES_OF_CHANGE | CUE_PAUSE | CUE_TURN |
                                                   CUE_ABOUT | CUE_ABOVE | CUE_BELOW));
    const gboolean may_be_mean =
        sentence->is_foreign || ((sentence->cues & CUE_AVERAGE) && !is_of_one);

    if (shape->rows < 2 || (shape->result->truncation != NULL && !(sentence->cues & CUE_PARTIAL)))
        return FALSE;
    for (guint place = 0; place < shape->width; place++) {
        const guint column = column_at(sentence, query, place);
        const Summary *summary = &shape->columns[column].summary;
        const Term terms[] = {
            {may_be_total && (shape->columns[column].is_additive || (sentence->cues & CUE_TOTAL))
                 ? summary->total
                 : NAN,
             query, column, NULL, "total"},
            {may_be_mean ? summary->mean : NAN, query, column, NULL, "mean"},
            {may_be_mean ? summary->median : NAN, query, column, NULL, "median"},
        };

        for (size_t i = 0; summary->count > 0 && i < G_N_ELEMENTS(terms); i++) {
            if (figure_fits(figure, shape, column, terms[i].value))
                return claim_settle(claim, SOURCE_STATISTIC, terms[i]);
        }
    }
    return FALSE;
}

/* A cell that has a month does not vouch for a day in it. */
static gboolean
vouches_for(const Sentence *sentence, const Date *held, const Date *said)
{
    Claim year = {{.reading = {said->year, 1}, .date.year = said->year}};

    return (held->day || !said->day) && (held->month || !said->month) &&
           (held->minute || !said->minute) &&
           (held->year || !said->year || trace_to_text(sentence, &year, FALSE));
}

gboolean
trace_date(const Sentence *sentence, Claim *claim, guint query)
{
    const Shape *shape = shape_of(sentence, query);
    const Binding binding = bind_rows(sentence, claim, query);
    /* "Phone sold nothing in 2024" is about rows that do not exist. */
    const gboolean is_of_one = binding.is_firm && binding.rows->len == 1 &&
                               !word_is(word_at(sentence->words, claim->figure.first - 1),
                                        "before after since until than between and to from");

    for (guint i = 0; i < sentence->mentions->len; i++) {
        const Mention *name = mention_at(sentence, i);
        const Date *dates = name->query == query ? shape->columns[name->column].dates : NULL;
        const Rows *rows;

        if (name->query != query || name->first != claim->figure.first)
            continue;
        rows = is_of_one ? rows_common(sentence->pool, name->rows, binding.rows) : name->rows;
        if (rows->len > 0 &&
            (dates == NULL || vouches_for(sentence, &dates[rows_at(rows, 0)], &claim->figure.date)))
            return claim_settle(claim, SOURCE_CELL, (Term){NAN, query, name->column, rows});
    }
    return FALSE;
}
