/* speed.c: what the statistics, the chart and the tracing of one answer cost, by size of result.
 * Times are the process's CPU time, the best of several rounds. */
#include "../clock.h"
#include "report/chart.h"
#include "report/digest.h"
#include "report/statistics.h"
#include "report/sufficiency.h"
#include "report/trace.h"

#include <math.h>
#include <stdio.h>

#define ROUNDS 7
#define DIGEST_BYTES 6000
#define QUESTION "Which customers spent the most, and on how many orders?"

typedef struct {
    const char *name;
    gboolean is_series;
    const char *prose;
} Case;

static const Case CASES[] = {
    {"ranking", FALSE,
     "Customer Aa leads with $90,000.50 over 7 orders, $1,000 more than Customer Ba. "
     "That is 1.1% ahead. Customer Ca spent 12,345.67."},
    {"series", TRUE,
     "Spending peaked on 1 January 2000 at $90,000.50, with 7 orders. "
     "It fell 1.1% by January 2, 2000. On 2000-01-03 it was 12,345.67."},
};

static void
add_cell(AskdbQuery *result, AskdbValueType type, char *text)
{
    result_add_text(result, type, text, strlen(text));
    g_free(text);
}

static AskdbQuery *
make_result(guint rows, gboolean is_series)
{
    AskdbQuery *result =
        result_new("SELECT name, sum(total) AS spent, count(*) AS orders FROM orders "
                   "JOIN customers ON id = customer_id GROUP BY 1 ORDER BY 2 DESC");
    GDate day;

    g_date_clear(&day, 1);
    g_date_set_dmy(&day, 1, G_DATE_JANUARY, 2000);
    result_add_column(result, is_series ? "day" : "name", "");
    result_add_column(result, "spent", "");
    result_add_column(result, "orders", "");
    for (guint row = 0; row < rows; row++, g_date_add_days(&day, 1)) {
        add_cell(result, ASKDB_VALUE_TEXT,
                 is_series ? g_strdup_printf("%d-%02d-%02d", g_date_get_year(&day),
                                             g_date_get_month(&day), g_date_get_day(&day))
                           : g_strdup_printf("Customer %c%c%.0u", 'A' + row % 26,
                                             'a' + row / 26 % 26, row / 676));
        add_cell(result, ASKDB_VALUE_REAL,
                 g_strdup_printf("%u.5", row < 2 ? 90000 - row * 1000 : 80000 - row * 7));
        add_cell(result, ASKDB_VALUE_INTEGER, g_strdup_printf("%u", 7 + row % 5));
    }
    return result;
}

static void
run_statistics(const GPtrArray *queries, const Case *test)
{
    AskdbQuery *result = queries->pdata[0];

    (void)test;
    /* An answer works out the shape once, and it is counted here. */
    if (result->shape != NULL)
        result->free_shape(g_steal_pointer(&result->shape));
    g_free(digest_result(queries->pdata[0], DIGEST_BYTES));
    g_free(statistics_json(queries));
    g_free(report_find_gap(report_type_of(QUESTION, NULL, queries), QUESTION, queries));
}

static void
run_chart(const GPtrArray *queries, const Case *test)
{
    char *spec = chart_of_queries(queries, QUESTION);

    g_assert(spec != NULL && test != NULL);
    g_free(spec);
}

/* The last sentence is false, so every search runs to its end. */
static void
run_tracing(const GPtrArray *queries, const Case *test)
{
    g_autoptr(Evidence) evidence = evidence_new(queries, QUESTION, NULL);
    g_autoptr(Trace) trace = trace_new(evidence);

    trace_read(trace, test->prose, FALSE);
    g_assert(trace->withheld == 1);
}

static double
measure(void (*step)(const GPtrArray *, const Case *), const GPtrArray *queries, const Case *test)
{
    const size_t repeats = 1 + 1000 / askdb_query_row_count(queries->pdata[0]);
    double best = INFINITY;

    for (int round = 0; round < ROUNDS; round++) {
        const double start = processor_microseconds();

        for (size_t i = 0; i < repeats; i++)
            step(queries, test);
        best = fmin(best, (processor_microseconds() - start) / (double)repeats);
    }
    return best;
}

int
main(void)
{
    static const guint SIZES[] = {20, 1000, 10000};

    printf("%-8s %6s %11s %8s %8s %8s %7s  (microseconds)\n", "result", "rows", "statistics",
           "chart", "tracing", "all", "per row");
    for (size_t i = 0; i < G_N_ELEMENTS(CASES) * G_N_ELEMENTS(SIZES); i++) {
        const Case *test = &CASES[i / G_N_ELEMENTS(SIZES)];
        const guint rows = SIZES[i % G_N_ELEMENTS(SIZES)];
        g_autoptr(GPtrArray) queries =
            g_ptr_array_new_with_free_func((GDestroyNotify)askdb_query_free);
        double times[3];

        g_ptr_array_add(queries, make_result(rows, test->is_series));
        times[0] = measure(run_statistics, queries, test);
        times[1] = measure(run_chart, queries, test);
        times[2] = measure(run_tracing, queries, test);
        printf("%-8s %6u %11.0f %8.0f %8.0f %8.0f %7.1f\n", test->name, rows, times[0], times[1],
               times[2], times[0] + times[1] + times[2], (times[0] + times[1] + times[2]) / rows);
    }
    return 0;
}
