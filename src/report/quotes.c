/* quotes.c: trace a figure to a text, to the catalog or to today's date. */
#include "base/text.h"
#include "report/sentence.h"

#include <math.h>
#include <time.h>

#define RELATIVE_WORDS                                                                                  \
    "today yesterday now current currently this last past previous recent ago ytd 今 昨 本 上 去 " \
    "近"
#define MAX_TEXT_BYTES 800
#define RECENT_DAYS 731

static gboolean
is_same_date(const Date *said, const Date *held)
{
    return dates_agree(said, held) && (held->day || !said->day) && (held->month || !said->month) &&
           (held->minute || !said->minute);
}

/* "In 2025" may be put as "January to December", and "< '2026-01-01'" as "to 31 December". */
static gboolean
is_edge_of(const Date *said, const Date *held)
{
    const Date first = date_add_days(held, 0);
    const Date next = {held->year + (held->last_month % 12 == 0), held->last_month % 12 + 1};
    const Date last = date_add_days(held->day > 0 ? held : &next, -1);

    return held->year > 0 && (is_same_date(said, &first) || is_same_date(said, &last));
}

static gboolean
figure_repeats(const Figure *said, const Figure *held)
{
    const double value = held->reading.value;

    if (said->kind == FIGURE_DATE || held->kind == FIGURE_DATE)
        return is_same_date(&said->date, &held->date) || is_edge_of(&said->date, &held->date);
    if (said->unit == UNIT_PERCENT && held->unit != UNIT_PERCENT && value < 1)
        return figure_matches(said, value * 100);
    if (said->unit == UNIT_SECONDS && held->unit == UNIT_SECONDS &&
        figure_matches(said, value * held->unit_size / said->unit_size))
        return TRUE;
    return figure_matches(said, value) ||
           (held->rival.step > 0 && figure_matches(said, held->rival.value));
}

gboolean
text_holds_figure(const char *text, const Figure *wanted)
{
    const char *end = NULL;
    g_autoptr(GArray) words = NULL;
    g_autoptr(GArray) figures = NULL;

    if (!wanted->is_in_words && wanted->kind != FIGURE_DATE && strpbrk(text, G_CSET_DIGITS) == NULL)
        return FALSE;
    g_utf8_validate_len(text, strnlen(text, MAX_TEXT_BYTES), &end);
    words = words_new();
    words_cut(words, text, (size_t)(end - text));
    figures = figures_read(text, words, FALSE);
    for (guint i = 0; i < figures->len; i++) {
        if (figure_repeats(wanted, &g_array_index(figures, Figure, i)))
            return TRUE;
    }
    return FALSE;
}

/* What the question wants to know cannot come from the question. */
static gboolean
is_the_answer(const Sentence *sentence, const Claim *claim)
{
    const Words *question = sentence->evidence->question;
    const Word *noun = word_at(sentence->words, claim->figure.last + 1);

    if (claim->figure.kind != FIGURE_NUMBER || claim->figure.hedge != 0 || claim->figure.date.year)
        return FALSE;
    for (int i = 1; i < (int)question->len; i++) {
        if (word_at(question, i)->stem == noun->stem &&
            word_at(question, i - 1)->kind == WORD_DIGITS)
            return FALSE;
    }
    for (int i = 0; noun->cues == 0 && i + 1 < (int)question->len; i++) {
        if (word_is(word_at(question, i), "many") && word_at(question, i + 1)->stem == noun->stem)
            return TRUE;
    }
    return FALSE;
}

static gboolean
has_figure_of_rows(const Sentence *sentence)
{
    for (guint i = 0; i < sentence->claims->len; i++) {
        const Claim *claim = claim_at(sentence, i);

        if (!claim->is_name && (claim->source == SOURCE_CELL || claim->source == SOURCE_STATISTIC ||
                                claim->source == SOURCE_DERIVATION))
            return TRUE;
    }
    return FALSE;
}

/* An earlier figure stays with what it was said of: after "And in France?", Germany's is not
 * France's. Beside new rows, a sentence must show that it looks back. */
static gboolean
keeps_subject(const Sentence *sentence, const Claim *claim, const Quote *quote)
{
    const Evidence *evidence = sentence->evidence;
    gboolean looks_back = evidence->shapes->len == 0 || (sentence->cues & CUE_OTHER);

    for (int i = 0; i < (int)sentence->words->len; i++) {
        const Word *word = word_at(sentence->words, i);
        const gboolean is_name = word->kind == WORD_DIGITS
                                     ? strlen(word->key) == 4
                                     : word->is_capitalised && word->cues == 0;

        if (!is_name || (i >= claim->figure.first && i <= claim->figure.last))
            continue;
        if (words_hold(quote->subject, word))
            looks_back |= !evidence_knows(evidence, word);
        else if (words_hold(evidence->question, word))
            return FALSE;
    }
    return looks_back;
}

/* "2 repeat customers" is not true because they are defined by two orders. */
static gboolean
counts_subject(const Sentence *sentence, const Claim *claim)
{
    const Word *noun = word_at(sentence->words, claim->figure.last + 1);

    return claim->figure.kind == FIGURE_NUMBER && claim->figure.unit == UNIT_NONE &&
           claim->figure.hedge == 0 && noun->kind == WORD_LETTERS && noun->cues == 0 &&
           words_hold(sentence->evidence->question, noun);
}

/* What the model saw elsewhere may stand beside the rows' figures, but not in their place. */
static gboolean
may_quote(const Sentence *sentence, const Claim *claim, const Quote *quote, gboolean is_misplaced)
{
    switch (quote->kind) {
    case SOURCE_QUESTION:
    case SOURCE_SQL:
        return !is_the_answer(sentence, claim);
    case SOURCE_DEFINITION:
        return !is_misplaced && !is_the_answer(sentence, claim) &&
               (has_figure_of_rows(sentence) || !counts_subject(sentence, claim));
    case SOURCE_EARLIER_ANSWER:
        return !is_misplaced &&
               (has_figure_of_rows(sentence) || keeps_subject(sentence, claim, quote));
    case SOURCE_CATALOG:
        return !is_misplaced &&
               (has_figure_of_rows(sentence) || sentence->evidence->shapes->len == 0);
    default:
        return !is_misplaced;
    }
}

gboolean
trace_to_text(const Sentence *sentence, Claim *claim, gboolean is_misplaced)
{
    const GArray *quotes = evidence_quotes(sentence->evidence);

    for (guint i = 0; i < quotes->len; i++) {
        const Quote *quote = &g_array_index(quotes, Quote, i);

        if (!figure_repeats(&claim->figure, &quote->figure) ||
            !may_quote(sentence, claim, quote, is_misplaced))
            continue;
        return claim_settle(claim, quote->kind, (Term){claim->figure.reading.value, NO_QUERY});
    }
    return FALSE;
}

static gboolean
comment_holds(const char *comment, const Figure *figure)
{
    return comment != NULL && text_holds_figure(comment, figure);
}

static gboolean
asks_for_amount(const Words *question)
{
    for (int i = 0; i < (int)question->len; i++) {
        if (word_is(word_at(question, i), "many much count number 多 几"))
            return TRUE;
    }
    return FALSE;
}

static gboolean
table_holds(const Sentence *sentence, const Figure *figure, const Table *table)
{
    const Word *noun = word_at(sentence->words, figure->last + 1);
    /* "20 products are sold out" is not true because the table has 20 rows. */
    const gboolean is_of_size =
        (sentence->evidence->shapes->len == 0 && !asks_for_amount(sentence->evidence->question)) ||
        word_is(noun, "rows records") ||
        word_is(word_at(sentence->words, figure->first - 1), "of all") ||
        word_is(word_at(sentence->words, figure->first - 2), "of");

    if (word_is(noun, "columns fields"))
        return figure_matches(figure, table->columns->len);
    if (is_of_size && figure->unit == UNIT_NONE && table->row_estimate >= 0 &&
        figure_matches(figure, (double)table->row_estimate))
        return TRUE;
    for (guint i = 0; i < table->columns->len; i++) {
        const Column *column = table->columns->pdata[i];

        if (column->hidden_source == NULL && comment_holds(column->comment, figure) &&
            !counts_measure(sentence, &(Claim){*figure}))
            return TRUE;
    }
    return comment_holds(table->comment, figure);
}

static gboolean
is_spoken_of(const Sentence *sentence, const Table *table)
{
    for (guint query = 0; query < sentence->evidence->shapes->len; query++) {
        if (strcasestr(shape_of(sentence, query)->result->sql, table->name) != NULL)
            return TRUE;
    }
    return strcasestr(sentence->text, table->name) != NULL;
}

gboolean
trace_to_catalog(const Sentence *sentence, Claim *claim)
{
    const Schema *schema = sentence->evidence->schema;
    const Figure *figure = &claim->figure;
    const Word *noun = word_at(sentence->words, figure->last + 1);
    const Term term = {figure->reading.value, NO_QUERY};
    guint named = 0;
    guint views = 0;

    for (guint i = 0; schema != NULL && i < schema->tables->len; i++) {
        const Table *table = schema->tables->pdata[i];

        views += (guint)table_is_view(table);
        if (!is_spoken_of(sentence, table))
            continue;
        named++;
        if (table_holds(sentence, figure, table))
            return claim_settle(claim, SOURCE_CATALOG, term);
    }
    if (schema == NULL || figure->kind != FIGURE_NUMBER ||
        !(word_is(noun, "tables table views view") ||
          word_is(word_at(sentence->words, figure->last + 2), "tables 表")))
        return FALSE;
    return (figure_matches(figure, schema->tables->len) || figure_matches(figure, named) ||
            figure_matches(figure,
                           word_is(noun, "views view") ? views : schema->tables->len - views)) &&
           claim_settle(claim, SOURCE_CATALOG, term);
}

static gboolean
speaks_of_now(const Sentence *sentence)
{
    for (guint query = 0; query < sentence->evidence->shapes->len; query++) {
        const Shape *shape = shape_of(sentence, query);

        /* Where the rows have dates, a date is theirs. */
        if (shape->period != NO_COLUMN)
            return FALSE;
        if (text_contains_any(shape->result->sql, (const char *[]){"'now'", "now(", "current_",
                                                                   "curdate", "today(", NULL}))
            return TRUE;
    }
    for (int i = 0; i < (int)sentence->evidence->question->len; i++) {
        if (word_is(word_at(sentence->evidence->question, i), RELATIVE_WORDS))
            return TRUE;
    }
    return FALSE;
}

/* The model is told the date, and may say which month "last month" is. */
gboolean
trace_to_calendar(const Sentence *sentence, Claim *claim)
{
    const Date *said = &claim->figure.date;
    const time_t now = time(NULL);
    struct tm local;
    Date today;
    double age;

    if (said->year == 0 && said->month == 0)
        return FALSE;
    localtime_r(&now, &local);
    today = (Date){local.tm_year + 1900, local.tm_mon + 1, local.tm_mon + 1, local.tm_mday};
    age = said->year > 0 ? date_position(&today) - date_position(said) : 0;
    if (!(said->day > 0 && said->year > 0 && is_same_date(said, &today)) &&
        !(age >= -31 && age <= RECENT_DAYS && speaks_of_now(sentence)))
        return FALSE;
    return claim_settle(claim, SOURCE_CALENDAR, (Term){NAN, NO_QUERY});
}
