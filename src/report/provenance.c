/* provenance.c: where a figure came from, as the Answer's JSON gives it. */
#include "base/json.h"
#include "report/sentence.h"
#include "report/wording.h"

#include <math.h>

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
size_t
count_utf16(const char *text, size_t bytes)
{
    size_t units = 0;

    for (size_t i = 0; i < bytes; i++)
        units += (size_t)((text[i] & 0xc0) != 0x80) + ((guchar)text[i] >= 0xf0);
    return units;
}

void
claim_append_json(GString *json, const Sentence *sentence, const Claim *claim, size_t units_before)
{
    const guint start = word_at(sentence->words, claim->figure.first)->start;
    const guint end = word_at(sentence->words, claim->figure.last)->end;
    const size_t offset = units_before + count_utf16(sentence->text, start);
    g_autofree char *text = g_strndup(sentence->text + start, end - start);
    g_autofree char *arithmetic = describe_arithmetic(sentence, claim);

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
