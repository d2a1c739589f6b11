/* doctor.c: the `doctor` command. It exits as a question would on the first problem. */
#include "cli/cli.h"
#include "cli/status.h"
#include "cli/terminal.h"

#include <jansson.h>

typedef struct {
    json_t *checks; /* NULL unless JSON is wanted */
    json_t *first_error;
    ExitStatus status;
} Report;

static gboolean
is_failure(const AskdbError *problem)
{
    return problem != NULL && !g_str_equal(askdb_error_code(problem), "warning");
}

static void
print_finding(const char *subject, const char *finding, const AskdbError *problem)
{
    g_autofree char *line = g_strdup_printf("%-9s %s", subject, finding);

    if (g_str_equal(subject, "grants")) {
        write_raw(OUT, "\n");
        say(OUT, STYLE_SQL, finding, g_str_has_suffix(finding, "\n") ? "\n" : "\n\n");
    } else if (problem == NULL) {
        say(OUT, STYLE_GOOD, "ok    ", "");
        say(OUT, STYLE_PLAIN, line, "\n");
    } else {
        say(OUT, is_failure(problem) ? STYLE_ERROR : STYLE_WARNING,
            is_failure(problem) ? "FAIL  " : "warn  ", "");
        say(OUT, STYLE_PLAIN, line, "\n                ");
        say(OUT, STYLE_PLAIN, askdb_error_hint(problem), "\n");
    }
}

static void
take_finding(const char *subject, const char *finding, const AskdbError *problem, void *data)
{
    Report *report = data;
    g_autofree char *problem_json = problem ? askdb_error_json(problem) : NULL;

    status_hide();
    if (is_failure(problem) && report->status == EXIT_ANSWERED) {
        report->status = exit_status_of(problem);
        report->first_error = json_loads(problem_json, 0, NULL);
    }
    if (report->checks != NULL) {
        json_array_append_new(report->checks,
                              json_pack("{ss sb ss ss?}", "name", subject, "ok",
                                        !is_failure(problem), "message", finding, "hint",
                                        problem ? askdb_error_hint(problem) : NULL));
        return;
    }
    print_finding(subject, finding, problem);
    status_show("Checking", 0, 0);
}

ExitStatus
command_doctor(const Invocation *invocation)
{
    Report report = {invocation->format == FORMAT_JSON ? json_array() : NULL};
    json_t *whole;
    char *json;

    askdb_diagnose(invocation->config, take_finding, &report, invocation->cancel);
    status_hide();
    whole = json_pack("{so? so?}", "checks", report.checks, "error", report.first_error);
    json = json_dumps(whole, JSON_COMPACT | JSON_ENSURE_ASCII);
    if (invocation->format == FORMAT_JSON)
        write_json_line(g_strdup(json));
    free(json);
    json_decref(whole);
    return report.status;
}
