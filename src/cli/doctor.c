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

static void
take_finding(const char *subject, const char *finding, const AskdbError *problem, void *data)
{
    Report *report = data;
    g_autofree char *problem_json = problem ? askdb_error_json(problem) : NULL;
    g_autofree char *line = g_strdup_printf("%-9s %s", subject, finding);

    status_hide();
    if (problem != NULL && report->status == EXIT_ANSWERED) {
        report->status = exit_status_of(problem);
        report->first_error = json_loads(problem_json, 0, NULL);
    }
    if (report->checks != NULL) {
        json_array_append_new(report->checks,
                              json_pack("{ss sb ss ss?}", "name", subject, "ok", problem == NULL,
                                        "message", finding, "hint",
                                        problem ? askdb_error_hint(problem) : NULL));
        return;
    }
    say(OUT, problem ? STYLE_ERROR : STYLE_GOOD, problem ? "FAIL  " : "ok    ", "");
    say(OUT, STYLE_PLAIN, line, problem ? "\n                " : "\n");
    if (problem != NULL)
        say(OUT, STYLE_PLAIN, askdb_error_hint(problem), "\n");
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
