#include "base/json.h"
#include "random_text.h"
#include "report/chart.h"
#include "report/digest.h"
#include "report/figures.h"
#include "report/statistics.h"
#include "report/trace.h"
#include "report/wording.h"

#include <time.h>

#define ROUNDS 1500

static const char *const PIECES[] = {
    "1",          "25",      "000",    "2025",     ".",      ",",     " ",     " ",     ". ",
    "\n",         "-",       ":",      "%",        "$",      "M",     "万",    "第",    "三",
    "年",         "月",      "。",     "e",        "May ",   "Rock ", "Jazz ", "and ",  "top ",
    "more than ", "second ", "twenty", "million",  "total ", "of ",   "fell ", "times", "Q1",
    "(",          "😀",       "Zed ",   "highest ", "per ",   "half ", "next ", "days",  "/",
    "\u00a0",     "９",      "other ", NULL,
};

static Figure
read_one(const char *text)
{
    g_autoptr(GArray) words = words_of_prose(text);
    g_autoptr(GArray) figures = figures_read(text, words, words_are_european(words));

    if (figures->len != 1)
        g_error("\"%s\" has %u figures", text, figures->len);
    return g_array_index(figures, Figure, 0);
}

static void
test_a_number_reads_back_in_each_spelling(void)
{
    /* The words before it, what parts its thousands, and its point. */
    static const char *const SPELLINGS[][3] = {
        {"It was $", ",", "."},   {"It was ", "", "."},  {"Es ist ", ".", ","},
        {"Il est de ", " ", ","}, {"It was ", "'", "."}, {"It was ", "\u202f", ","},
        {"共", ",", "."},
    };
    g_autoptr(GRand) generator = g_rand_new_with_seed(SEED);

    for (size_t round = 0; round < ROUNDS; round++) {
        const char *const *spelling = SPELLINGS[round % G_N_ELEMENTS(SPELLINGS)];
        const int whole = g_rand_int_range(generator, 0, 1 << g_rand_int_range(generator, 1, 31));
        const int cents = g_rand_int_range(generator, 0, 100);
        g_autoptr(GString) text = g_string_new(NULL);
        Figure figure;

        g_string_printf(text, "%d", whole);
        for (gssize at = (gssize)text->len - 3; at > 0; at -= 3)
            g_string_insert(text, at, spelling[1]);
        g_string_append_printf(g_string_prepend(text, spelling[0]), "%s%02d.", spelling[2], cents);
        figure = read_one(text->str);
        g_assert_true(figure_matches(&figure, whole + cents / 100.0));
        g_assert_false(figure_matches(&figure, whole + cents / 100.0 + 0.011));
        g_assert_false(figure_matches(&figure, (whole + 1 + cents / 100.0) * 1000));
    }
}

static void
test_a_date_reads_back_in_each_spelling(void)
{
    static const char *const FORMATS[] = {"%Y-%m-%d", "%B %-d, %Y", "%-d %b %Y", "%d.%m.%Y",
                                          "%Y年%-m月%-d日"};
    g_autoptr(GRand) generator = g_rand_new_with_seed(SEED);

    for (size_t round = 0; round < ROUNDS; round++) {
        const time_t moment = g_rand_int_range(generator, 0, G_MAXINT);
        struct tm day;
        char text[64];
        Date date;

        g_assert_true(strftime(text, sizeof text, FORMATS[round % G_N_ELEMENTS(FORMATS)],
                               gmtime_r(&moment, &day)));
        date = read_one(text).date;
        g_assert_true(date.year == day.tm_year + 1900 && date.month == day.tm_mon + 1 &&
                      date.day == day.tm_mday);
    }
}

static AskdbQuery *
make_result(void)
{
    static const char *const CELLS[] = {"Rock", "2025-05", "25",      "Jazz", "2025-01",
                                        "1.25", "Rock 25", "2025-03", "NaN"};
    AskdbQuery *result = result_new("SELECT name, month, n FROM t");

    result_add_column(result, "name", "");
    result_add_column(result, "month", "");
    result_add_column(result, "n", "");
    for (size_t i = 0; i < G_N_ELEMENTS(CELLS); i++)
        result_add_text(result, i % 3 == 2 ? ASKDB_VALUE_REAL : ASKDB_VALUE_TEXT, CELLS[i],
                        strlen(CELLS[i]));
    return result;
}

/* Otherwise a sentence could be shown, and then withdrawn. */
static void
test_any_text_is_judged_alike_however_it_arrives(void)
{
    g_autoptr(GRand) generator = g_rand_new_with_seed(SEED);
    g_autoptr(GPtrArray) queries = g_ptr_array_new_with_free_func((GDestroyNotify)askdb_query_free);
    g_autoptr(Evidence) evidence = NULL;

    g_ptr_array_add(queries, make_result());
    evidence = evidence_new(queries, "What is there?", NULL);
    for (int round = 0; round < ROUNDS; round++) {
        g_autofree char *text = random_text(generator, PIECES, 25);
        g_autoptr(Trace) whole = trace_new(evidence);
        g_autoptr(Trace) pieces = trace_new(evidence);

        trace_read(whole, text, FALSE);
        for (const char *end = text; *end != '\0'; end = g_utf8_next_char(end)) {
            g_autofree char *start = g_strndup(text, (gsize)(end - text));

            trace_read(pieces, start, TRUE);
        }
        trace_read(pieces, text, FALSE);
        g_assert_cmpstr(pieces->kept->str, ==, whole->kept->str);
        g_assert_cmpstr(pieces->figures->str, ==, whole->figures->str);
    }
}

#define PICK(generator, array) ((array)[g_rand_int_range(generator, 0, G_N_ELEMENTS(array))])

static AskdbQuery *
make_random_result(GRand *generator)
{
    static const char *const NAMES[] = {"n", "id", "year", "month", "rate", "day", "", "a.b", "ms"};
    static const char *const KINDS[][6] = {
        {"1", "25", "0", "-3", "1.25", NULL},
        {"2025", "2024", "12", "1", "3", "2025"},
        {"1e308", "-1e308", "NaN", "Infinity", "5e-324", "0"},
        {"Rock", "Jazz", "", "Rock 25", "\x1b[2J", NULL},
        {"2025-05", "2025-01-31", "2025-Q1", "May", "9999-12-99 24:00", NULL},
    };
    AskdbQuery *result =
        result_new(g_rand_boolean(generator) ? "SELECT count(*) FROM t GROUP BY 1" : "SELECT");
    const int width = g_rand_int_range(generator, 1, 5);
    const int cells = width * g_rand_int_range(generator, 0, g_rand_boolean(generator) ? 4 : 70);
    int kinds[4] = {0};

    for (int column = 0; column < width; column++) {
        result_add_column(result, PICK(generator, NAMES), "");
        kinds[column] = g_rand_int_range(generator, 0, G_N_ELEMENTS(KINDS));
    }
    for (int i = 0; i < cells; i++) {
        const char *text = PICK(generator, KINDS[kinds[i % width]]);
        const AskdbValueType type = kinds[i % width] < 3 ? ASKDB_VALUE_REAL : ASKDB_VALUE_TEXT;

        result_add_text(result, text ? type : ASKDB_VALUE_NULL, text, text ? strlen(text) : 0);
    }
    return result;
}

static void
assert_json(char *text)
{
    g_autoptr(json_t) parsed =
        json_loads(text ? text : "[]", JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, NULL);

    if (parsed == NULL)
        g_error("not JSON: %s", text);
    g_free(text);
}

static void
test_any_result_gives_json(void)
{
    g_autoptr(GRand) generator = g_rand_new_with_seed(SEED);

    for (int round = 0; round < ROUNDS; round++) {
        g_autoptr(GPtrArray) queries =
            g_ptr_array_new_with_free_func((GDestroyNotify)askdb_query_free);
        AskdbQuery *result = make_random_result(generator);
        g_autofree char *text = random_text(generator, PIECES, 25);
        g_autofree char *worded = word_result(result, text);
        g_autoptr(Evidence) evidence = NULL;
        g_autoptr(Trace) trace = NULL;

        g_ptr_array_add(queries, result);
        g_free(digest_result(result, 2000));
        assert_json(statistics_json(queries));
        assert_json(chart_of_result(result, text, (ChartType)(round % (CHART_HISTOGRAM + 1))));
        evidence = evidence_new(queries, "What is there?", NULL);
        trace = trace_new(evidence);
        trace_read(trace, text, FALSE);
        trace_append(trace, worded);
        assert_json(g_strconcat("[", trace->figures->str, "]", NULL));
    }
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/figures/numbers", test_a_number_reads_back_in_each_spelling);
    g_test_add_func("/figures/dates", test_a_date_reads_back_in_each_spelling);
    g_test_add_func("/figures/any-text", test_any_text_is_judged_alike_however_it_arrives);
    g_test_add_func("/figures/any-result", test_any_result_gives_json);
    return g_test_run();
}
