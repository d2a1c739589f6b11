/* check.c: the `check` and `init` commands, about the metrics file. */
#include "cli/cli.h"
#include "cli/status.h"
#include "cli/terminal.h"

#include <jansson.h>

typedef struct {
    json_t *problems; /* NULL unless JSON is wanted */
    size_t error_count;
    size_t warning_count;
} Report;

/* Takes @json. */
static void
print_json(json_t *json)
{
    char *text = json_dumps(json, JSON_COMPACT | JSON_ENSURE_ASCII);

    write_json_line(g_strdup(text));
    free(text);
    json_decref(json);
}

static json_t *
describe_problem(const char *place, const char *severity, const AskdbError *problem)
{
    const char *colon = strrchr(place, ':');
    guint64 line = 0;
    const gboolean has_line =
        colon != NULL && g_ascii_string_to_unsigned(colon + 1, 10, 1, G_MAXINT, &line, NULL);

    return json_pack("{ss% so? ss ss ss?}", "file", place,
                     has_line ? (size_t)(colon - place) : strlen(place), "line",
                     has_line ? json_integer((json_int_t)line) : NULL, "severity", severity,
                     "message", askdb_error_message(problem), "hint", askdb_error_hint(problem));
}

/* In a compiler's form, which editors and CI services turn into links. */
static void
take_problem(const char *place, const char *finding, const AskdbError *problem, void *data)
{
    Report *report = data;
    const gboolean is_warning = g_str_equal(askdb_error_code(problem), "warning");
    const char *severity = is_warning ? "warning" : "error";

    status_hide();
    *(is_warning ? &report->warning_count : &report->error_count) += 1;
    if (report->problems != NULL) {
        json_array_append_new(report->problems, describe_problem(place, severity, problem));
        return;
    }
    say(OUT, STYLE_BOLD, place, ": ");
    say(OUT, is_warning ? STYLE_WARNING : STYLE_ERROR, severity, ": ");
    say(OUT, STYLE_PLAIN, finding, "\n");
    say(OUT, STYLE_DIM, "  hint: ", "");
    say(OUT, STYLE_PLAIN, askdb_error_hint(problem), "\n");
}

static void
print_summary(const Report *report)
{
    g_autofree char *counts = g_strdup_printf(
        "%zu error%s, %zu warning%s", report->error_count, report->error_count == 1 ? "" : "s",
        report->warning_count, report->warning_count == 1 ? "" : "s");

    if (report->error_count + report->warning_count == 0)
        say(OUT, STYLE_GOOD, "No problems found.", "\n");
    else
        say(OUT, STYLE_PLAIN, counts, "\n");
}

ExitStatus
command_check(const Invocation *invocation, Askdb *askdb)
{
    Report report = {invocation->format == FORMAT_JSON ? json_array() : NULL};
    g_autoptr(AskdbError) error = NULL;
    bool is_in_order;

    status_show("Checking", 0, 0);
    is_in_order = askdb_check_metrics(askdb, take_problem, &report, invocation->cancel, &error);
    status_hide();
    if (error != NULL) {
        json_decref(report.problems);
        return report_failure(invocation, error);
    }
    if (report.problems != NULL)
        print_json(json_pack("{so sn}", "problems", report.problems, "error"));
    else
        print_summary(&report);
    return is_in_order ? EXIT_ANSWERED : EXIT_FOUND_FAILURES;
}

ExitStatus
command_init(const Invocation *invocation)
{
    g_autoptr(AskdbError) error = NULL;
    g_autofree char *path =
        askdb_write_starting_metrics(invocation->config, invocation->cancel, &error);
    g_autofree char *shown = path ? g_filename_display_name(path) : NULL;

    if (path == NULL)
        return report_failure(invocation, error);
    if (invocation->format == FORMAT_JSON) {
        print_json(json_pack("{ss sn}", "path", shown, "error"));
    } else {
        write_raw(OUT, "Wrote ");
        say(OUT, STYLE_PLAIN, shown, ". Edit it, then run \"askdb check\".\n");
    }
    return EXIT_ANSWERED;
}
