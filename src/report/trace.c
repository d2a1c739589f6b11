#include "report/trace.h"

#include "base/json.h"
#include "report/sentence.h"
#include "report/wording.h"

#include <math.h>

/* Binding costs their square, and no sentence for people has so many. */
#define MAX_NAMES_AND_FIGURES 400
#define MAX_CELLS_LISTED 50
#define MAX_ADDENDS_SHOWN 6

static const char *const SOURCE_NAMES[] = {
    [SOURCE_CELL] = "cell",
    [SOURCE_STATISTIC] = "statistic",
    [SOURCE_DERIVATION] = "derivation",
    [SOURCE_QUESTION] = "question",
    [SOURCE_SQL] = "sql",
    [SOURCE_DEFINITION] = "definition",
    [SOURCE_EARLIER_ANSWER] = "earlier_answer",
    [SOURCE_CATALOG] = "catalog",
    [SOURCE_TOOL] = "tool",
    [SOURCE_CALENDAR] = "calendar",
};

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
        if (!is_of_other_query(sentence, claim, query) &&
            trace_to_cell(sentence, claim, query, bindings[query]))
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

static gboolean
trace_to_context(const Sentence *sentence, Claim *claim)
{
    gboolean is_of_row = FALSE;

    if (claim->figure.kind == FIGURE_RANK)
        return FALSE;
    for (guint query = 0; query < sentence->evidence->shapes->len; query++)
        is_of_row |= bind_rows(sentence, claim, query).is_firm;
    /* "Germany has 5 customers" is not true because the question asks for the top 5. */
    if (is_of_row && claim->figure.hedge == 0 && counts_measure(sentence, claim) &&
        !(sentence_cues_near(sentence, &claim->figure) & (CUES_OF_CHANGE | CUE_OTHER)))
        return FALSE;
    return trace_to_text(sentence, claim, is_misplaced(sentence, *claim)) ||
           trace_to_calendar(sentence, claim);
}

/* Arithmetic may use the figures that the steps before it have traced. */
static gboolean
check(const Sentence *sentence)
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
                (claim->figure.kind != FIGURE_RANK && trace_to_catalog(sentence, claim));
        }
    }
    return is_traced && !misranks(sentence);
}

static void
append_term(GString *text, const Sentence *sentence, const Term *term, gboolean is_alone)
{
    const Shape *shape = term->query == NO_QUERY ? NULL : shape_of(sentence, term->query);

    if (shape != NULL && g_strcmp0(term->function, "sum") == 0 &&
        term->rows->len <= MAX_ADDENDS_SHOWN) {
        g_string_append(text, is_alone ? "" : "(");
        for (guint i = 0; i < term->rows->len; i++) {
            const double number = shape_number(shape, rows_at(term->rows, i), term->column);

            word_real(g_string_append(text, i > 0 ? " + " : ""), isnan(number) ? 0 : number);
        }
        g_string_append(text, is_alone ? "" : ")");
    } else if (shape != NULL && term->function != NULL && is_alone) {
        g_string_append_printf(text, "%s(%s)", term->function,
                               term->column == NO_COLUMN
                                   ? "rows"
                                   : askdb_query_column_name(shape->result, term->column));
    } else {
        word_real(text, term->value);
    }
}

static char *
describe_arithmetic(const Sentence *sentence, const Claim *claim)
{
    const char *formula = claim->formula ? claim->formula : "A";
    GString *text;

    if (claim->source != SOURCE_STATISTIC && claim->source != SOURCE_DERIVATION)
        return NULL;
    text = g_string_new(NULL);
    for (const char *at = formula; *at != '\0'; at++) {
        if (*at == 'A' || *at == 'B')
            append_term(text, sentence, &claim->terms[*at - 'A'], formula[1] == '\0');
        else
            g_string_append_c(text, *at);
    }
    word_real(g_string_append(text, " = "), claim->value);
    return g_string_free(text, FALSE);
}

static void
append_cells(GString *json, const Term *term)
{
    const gboolean is_whole = term->rows == NULL;
    const guint count = is_whole ? 1 : MIN(term->rows->len, MAX_CELLS_LISTED);

    for (guint i = 0; term->query != NO_QUERY && i < count; i++) {
        emit_separator(json);
        g_string_append_printf(json, "{\"query\":%u,\"row\":", term->query);
        g_string_append_printf(json, is_whole ? "null" : "%u",
                               is_whole ? 0 : rows_at(term->rows, i));
        g_string_append_printf(json,
                               term->column == NO_COLUMN ? ",\"column\":null}" : ",\"column\":%u}",
                               term->column);
    }
}

/* JavaScript counts a character beyond U+FFFF twice. */
static size_t
count_utf16(const char *text, size_t bytes)
{
    size_t units = 0;

    for (size_t i = 0; i < bytes; i++)
        units += (size_t)((text[i] & 0xc0) != 0x80) + ((guchar)text[i] >= 0xf0);
    return units;
}

static void
record(Trace *trace, const Sentence *sentence, const Claim *claim)
{
    const guint start = word_at(sentence->words, claim->figure.first)->start;
    const guint end = word_at(sentence->words, claim->figure.last)->end;
    const size_t offset = trace->kept_units + count_utf16(sentence->text, start);
    g_autofree char *text = g_strndup(sentence->text + start, end - start);
    g_autofree char *arithmetic = describe_arithmetic(sentence, claim);
    GString *json = trace->figures;

    emit_separator(json);
    emit_string_member(g_string_append_c(json, '{'), "text", text);
    emit_integer_member(json, "start", (gint64)offset);
    emit_integer_member(json, "end", (gint64)(offset + count_utf16(text, end - start)));
    emit_string_member(json, "source", SOURCE_NAMES[claim->source]);
    g_string_append(json, ",\"cells\":[");
    for (guint i = 0; i < claim->term_count; i++)
        append_cells(json, &claim->terms[i]);
    emit_string_member(g_string_append_c(json, ']'), "arithmetic", arithmetic);
    g_string_append_c(json, '}');
}

static void
append_kept(Trace *trace, const char *text)
{
    g_string_append(trace->kept, text);
    trace->kept_units += count_utf16(text, strlen(text));
}

static void
keep(Trace *trace, const Sentence *sentence)
{
    append_kept(trace, trace->kept->len > 0 ? sentence->gap : "");
    for (guint i = 0; i < sentence->claims->len; i++) {
        if (claim_at(sentence, i)->source != SOURCE_NONE)
            record(trace, sentence, claim_at(sentence, i));
    }
    append_kept(trace, sentence->text);
    trace->is_informative |= sentence->claims->len + sentence->mentions->len > 0;
}

static void
read_sentence(Trace *trace, const char *text, size_t length)
{
    Sentence *sentence = sentence_new(trace->evidence, text, length);

    sentence->previous = trace->previous;
    if (!check(sentence) && !trace->keeps_all) {
        trace->withheld++;
        trace->is_after_withheld = TRUE;
        sentence_free(sentence);
        return;
    }
    sentence->gap = g_steal_pointer(&trace->gap);
    if (trace->is_announcing)
        keep(trace, trace->previous);
    trace->is_announcing =
        g_str_has_suffix(sentence->text, ":") || g_str_has_suffix(sentence->text, "：");
    trace->is_after_withheld = FALSE;
    if (!trace->is_announcing)
        keep(trace, sentence);
    sentence->previous = NULL;
    g_clear_pointer(&trace->previous, sentence_free);
    trace->previous = sentence;
}

/* Of the gaps around a sentence that is left out, the one with a line break stays. */
static void
note_gap(Trace *trace, const char *gap, size_t length)
{
    if (trace->gap == NULL || (strchr(trace->gap, '\n') == NULL && memchr(gap, '\n', length))) {
        g_free(trace->gap);
        trace->gap = g_strndup(gap, length);
    }
}

void
trace_read(Trace *trace, const char *text, gboolean is_growing)
{
    for (;;) {
        const char *gap = text + trace->read;
        const char *start = gap + strspn(gap, " \t\r\n");
        size_t length = sentence_length(start, is_growing);

        if (length == 0)
            break;
        while (g_ascii_isspace(start[length - 1]) && length > 1)
            length--;
        note_gap(trace, gap, (size_t)(start - gap));
        read_sentence(trace, start, length);
        trace->read = (size_t)(start + length - text);
    }
    if (!is_growing && trace->is_announcing && !trace->is_after_withheld)
        keep(trace, trace->previous);
    trace->is_announcing &= is_growing;
}

void
trace_append(Trace *trace, const char *text)
{
    g_free(trace->gap);
    trace->gap = g_strdup(" ");
    trace->read = 0;
    trace->keeps_all = TRUE;
    trace_read(trace, text, FALSE);
}

Trace *
trace_new(Evidence *evidence)
{
    Trace *trace = g_new0(Trace, 1);

    trace->evidence = evidence;
    trace->kept = g_string_new(NULL);
    trace->figures = g_string_new(NULL);
    return trace;
}

void
trace_free(Trace *trace)
{
    g_string_free(trace->kept, TRUE);
    g_string_free(trace->figures, TRUE);
    g_clear_pointer(&trace->previous, sentence_free);
    g_free(trace->gap);
    g_free(trace);
}
