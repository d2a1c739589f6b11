/* figures.c: trace prose to a result, and report on that result.
 *
 * The parts are the prose, the rows under their headings with | between cells, the question and
 * the statement. */
#include "fuzz.h"
#include "report/chart.h"
#include "report/digest.h"
#include "report/statistics.h"
#include "report/sufficiency.h"
#include "report/trace.h"
#include "report/wording.h"

#define MAX_COLUMNS 60
#define STREAMED_PIECES 8

static Schema *schema;

static void
prepare(void)
{
    schema = read_demo_schema();
}

static void
add_cell(AskdbQuery *result, const char *text)
{
    AskdbValueType type = ASKDB_VALUE_NULL;
    char *end = NULL;

    if (text != NULL && *text != '\0') {
        g_ascii_strtod(text, &end);
        if (g_ascii_string_to_signed(text, 10, G_MININT64, G_MAXINT64, NULL, NULL))
            type = ASKDB_VALUE_INTEGER;
        else
            type = *end == '\0' ? ASKDB_VALUE_REAL : ASKDB_VALUE_TEXT;
    }
    result_add_text(result, type, text, text ? strlen(text) : 0);
}

static AskdbQuery *
read_result(const char *text)
{
    g_autofree char *table = input_part(text, 1);
    g_autofree char *sql = input_part(text, 3);
    AskdbQuery *result = result_new(sql);
    char *lines = table;
    char *cells = strsep(&lines, "\n");

    while (cells != NULL && result->columns->len < MAX_COLUMNS)
        result_add_column(result, strsep(&cells, "|"), "");
    while ((cells = strsep(&lines, "\n")) != NULL) {
        for (guint column = 0; column < result->columns->len; column++)
            add_cell(result, strsep(&cells, "|"));
    }
    if (strstr(sql, "LIMIT") != NULL)
        result->truncation = g_strdup("The result was cut.");
    return result;
}

/* Withholding only takes text away. */
static void
check_nothing_added(const char *kept, const char *prose)
{
    for (; *kept != '\0'; kept++) {
        prose = g_ascii_isspace(*kept) ? prose : strchr(prose, *kept);
        g_assert_nonnull(prose);
        prose += !g_ascii_isspace(*kept);
    }
}

/* Each figure stands where it is said to, and comes from cells that exist. */
static void
check_provenance(const Trace *trace, const AskdbQuery *result)
{
    g_autofree char *list = g_strconcat("[", trace->figures->str, "]", NULL);
    g_autoptr(json_t) figures = parse_json(list);
    glong length = 0;
    g_autofree gunichar2 *units = g_utf8_to_utf16(trace->kept->str, -1, NULL, &length, NULL);

    for (size_t i = 0; i < json_array_size(figures); i++) {
        const json_t *figure = json_array_get(figures, i);
        const json_t *cells = json_object_get(figure, "cells");
        const glong start = (glong)json_number_value(json_object_get(figure, "start"));
        const glong end = (glong)json_number_value(json_object_get(figure, "end"));
        g_autofree char *text = NULL;

        g_assert_true(units != NULL && start < end && end <= length);
        text = g_utf16_to_utf8(units + start, end - start, NULL, NULL, NULL);
        g_assert_cmpstr(text, ==, member_text(figure, "text"));
        for (size_t j = 0; j < json_array_size(cells); j++) {
            const json_t *cell = json_array_get(cells, j);

            g_assert_cmpfloat(json_number_value(json_object_get(cell, "row")), <,
                              MAX(askdb_query_row_count(result), 1));
            g_assert_cmpfloat(json_number_value(json_object_get(cell, "column")), <,
                              result->columns->len);
        }
    }
}

/* Otherwise a sentence could be shown, and then withdrawn. */
static void
check_streamed(const Trace *whole, const char *prose)
{
    g_autoptr(Trace) trace = trace_new(whole->evidence);
    const size_t size = strlen(prose);
    guint32 seed = seed_of(prose, size);
    const char *end = prose;

    for (int i = 0; i < STREAMED_PIECES && *end != '\0'; i++) {
        g_autofree char *start = NULL;

        end = g_utf8_find_next_char(end + draw_length(&seed, strlen(end)) - 1, NULL);
        start = g_strndup(prose, (gsize)(end - prose));
        trace_read(trace, start, TRUE);
        g_assert_true(g_str_has_prefix(whole->kept->str, trace->kept->str));
    }
    trace_read(trace, prose, FALSE);
    g_assert_cmpstr(trace->kept->str, ==, whole->kept->str);
    g_assert_cmpstr(trace->figures->str, ==, whole->figures->str);
}

static void
check_report(const GPtrArray *queries, const char *question)
{
    g_autofree char *digest = digest_result(queries->pdata[0], 2000);
    g_autofree char *statistics = statistics_json(queries);
    g_autofree char *chart = chart_of_queries(queries, question);
    g_autofree char *gap =
        report_find_gap(report_type_of(question, NULL, queries), question, queries);

    assert_text(digest);
    assert_text(gap);
    json_decref(parse_json(statistics ? statistics : "[]"));
    json_decref(parse_json(chart ? chart : "{}"));
}

static void
trace_prose(const char *text)
{
    g_autofree char *prose = input_part(text, 0);
    g_autofree char *question = input_part(text, 2);
    g_autoptr(AskdbQuery) result = read_result(text);
    g_autofree char *worded = word_result(result, question);
    g_autoptr(GPtrArray) queries = g_ptr_array_new();
    g_autoptr(Evidence) evidence = NULL;
    g_autoptr(Trace) trace = NULL;

    g_ptr_array_add(queries, result);
    check_report(queries, question);
    evidence = evidence_new(queries, question, schema);
    trace = trace_new(evidence);
    trace_read(trace, prose, FALSE);
    check_nothing_added(trace->kept->str, prose);
    check_streamed(trace, prose);
    trace_append(trace, worded);
    check_provenance(trace, result);
}

const Target FIGURES_TARGET = {"figures", trace_prose, .prepare = prepare};
