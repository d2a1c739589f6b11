/* checks.c: what the checks cost for each statement on standard input, one a line.
 *
 * Prints a line of JSON for each: the processor time of the statement and of its checks without
 * probes, and how many probes they take before and after the database is profiled.
 * Usage: checks_bench DATABASE MAX_ROWS */
#include "checks/checks.h"
#include "clock.h"

#include <stdio.h>

#define ROUNDS 15

static guint probe_count;

/* The linker's --wrap puts the first in place of executor_probe(). */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
__typeof__(executor_probe) __wrap_executor_probe, __real_executor_probe;

AskdbQuery *
__wrap_executor_probe(Executor *executor, const char *sql, size_t max_rows, double timeout_seconds,
                      const AskdbCancel *cancel, GError **error)
{
    AskdbQuery *rows =
        __real_executor_probe(executor, sql, max_rows, timeout_seconds, cancel, error);

    probe_count++;
    if (rows == NULL)
        g_printerr("a probe failed: %s: %s\n", (*error)->message, sql);
    return rows;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static double
time_checks(Executor *executor, AskdbConfig *config, AskdbQuery *result, const char *seconds,
            int rounds)
{
    double start;

    askdb_config_set(config, "probe_seconds", seconds, NULL);
    probe_count = 0;
    start = processor_microseconds();
    for (int i = 0; i < rounds; i++) {
        g_array_set_size(result->warnings, 0);
        checks_run(executor, config, result, NULL);
    }
    return (processor_microseconds() - start) / rounds;
}

static void
measure(Executor *executor, AskdbConfig *config, char **statements, gboolean is_profiled)
{
    for (char **sql = statements; *sql != NULL; sql++) {
        const double start = processor_microseconds();
        g_autoptr(AskdbQuery) result = executor_run(executor, *sql, NULL, NULL);
        const double statement = processor_microseconds() - start;
        double unprobed;
        double probed;

        if (result == NULL)
            continue;
        unprobed = time_checks(executor, config, result, "0", ROUNDS);
        probed = time_checks(executor, config, result, "60", 1);
        printf("{\"is_profiled\": %s, \"rows\": %zu, \"statement\": %.0f, \"unprobed\": %.0f, "
               "\"probed\": %.0f, \"probes\": %u, \"warnings\": %u}\n",
               is_profiled ? "true" : "false", askdb_query_row_count(result), statement, unprobed,
               probed, probe_count, result->warnings->len);
    }
}

int
main(int count, char **arguments)
{
    g_autoptr(AskdbConfig) config = askdb_config_new();
    g_autoptr(Executor) executor = NULL;
    g_autoptr(Schema) profiled = NULL;
    g_autofree char *input = NULL;
    g_auto(GStrv) statements = NULL;

    if (count != 3 || !askdb_config_set(config, "db", arguments[1], NULL) ||
        !askdb_config_set(config, "max_rows", arguments[2], NULL) ||
        !g_file_get_contents("/dev/stdin", &input, NULL, NULL))
        return 2;
    executor = executor_open(config, NULL, NULL);
    if (executor == NULL)
        return 2;
    statements = g_strsplit(input, "\n", -1);
    measure(executor, config, statements, FALSE);
    profiled = executor_sampled_schema(executor, &(Caller){0}, NULL);
    measure(executor, config, statements, TRUE);
    return profiled == NULL;
}
