/* eval.c: the `eval` command. */
#include "cli/eval_report.h"
#include "cli/status.h"
#include "cli/terminal.h"

#include <sys/stat.h>

#define BAR_CELLS 20
#define LOGGED_SECONDS 30
#define JSON_DIGITS 12

typedef struct {
    const Invocation *invocation;
    gint64 start;
    gint64 logged; /* when a line last went to a log */
    char *line;
} Meter;

static void
append_time_left(GString *line, const Meter *meter, const EvalTally *tally)
{
    const gint64 spent = g_get_monotonic_time() - meter->start;
    const gint64 seconds = spent / (gint64)(tally->done - tally->resumed) *
                           (gint64)(tally->total - tally->done) / G_USEC_PER_SEC;

    if (seconds >= 120)
        g_string_append_printf(line, ", %d min left", (int)(seconds / 60));
    else if (seconds > 0)
        g_string_append_printf(line, ", %d s left", (int)seconds);
}

static void
mention_resumption(const Invocation *invocation, const EvalTally *tally)
{
    g_autofree char *note = g_strdup_printf(
        "Resuming: %zu of %zu cases are taken from the earlier run.", tally->resumed, tally->total);

    if (invocation->eval.resumes)
        print_note(tally->resumed > 0 ? note
                                      : "No progress of this run was kept, so it starts afresh.");
}

static void
show_case(const EvalTally *tally, const json_t *result, void *data)
{
    Meter *meter = data;
    GString *line = g_string_new("[");
    g_autofree char *brief = result ? word_result_briefly(result) : NULL;

    if (result == NULL) {
        mention_resumption(meter->invocation, tally);
    } else if (meter->invocation->is_verbose) {
        status_hide();
        say(ERR, STYLE_DIM, brief, "\n");
    }
    for (size_t cell = 0; cell < BAR_CELLS; cell++)
        g_string_append_c(line, cell < tally->done * BAR_CELLS / tally->total ? '#' : '.');
    g_string_append_printf(line, "] %zu/%zu, %zu right", tally->done, tally->total, tally->right);
    if (result != NULL)
        append_time_left(line, meter, tally);
    g_free(meter->line);
    meter->line = g_string_free(line, FALSE);
    status_show(meter->line, 0, 0);
    if (!terminal_is_live(ERR) &&
        g_get_monotonic_time() - meter->logged > LOGGED_SECONDS * G_TIME_SPAN_SECOND) {
        meter->logged = g_get_monotonic_time();
        say(ERR, STYLE_PLAIN, meter->line, "\n");
    }
}

static void
show_event(const AskdbEvent *event, void *data)
{
    const Meter *meter = data;

    if (askdb_event_kind(event) == ASKDB_EVENT_PROGRESS) {
        status_show(askdb_event_text(event), askdb_event_number(event, "done"),
                    askdb_event_number(event, "total"));
        return;
    }
    status_hide();
    print_note(askdb_event_text(event));
    status_show(meter->line, 0, 0);
}

static gboolean
is_same_file(const char *first, const char *second)
{
    struct stat one;
    struct stat other;

    return second != NULL && stat(first, &one) == 0 && stat(second, &other) == 0 &&
           one.st_dev == other.st_dev && one.st_ino == other.st_ino;
}

/* Before the run, which may cost hours. */
static AskdbError *
check_output(const Invocation *invocation)
{
    const char *path = invocation->eval.output;
    g_autofree char *folder = path ? g_path_get_dirname(path) : NULL;
    const char *const inputs[] = {invocation->eval.cases, invocation->eval.predictions,
                                  askdb_config_get(invocation->config, "db"),
                                  askdb_config_get(invocation->config, "metrics")};

    if (path == NULL)
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(inputs); i++) {
        if (is_same_file(path, inputs[i]))
            return usage_error("Give it another name.",
                               "--output would replace \"%s\", which is read", path);
    }
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return usage_error("Name a file in it.", "--output is a folder");
    return access(access(path, F_OK) == 0 ? path : folder, W_OK) == 0
               ? NULL
               : output_file_failure(FLAG_OUTPUT, path, "config");
}

static char *
word_in(const Invocation *invocation, const json_t *report, Format format)
{
    char *json;
    char *line;

    if (format != FORMAT_JSON)
        return word_report(report, format, invocation->is_verbose);
    json = json_dumps(report, JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(JSON_DIGITS));
    line = g_strconcat(json, "\n", NULL);
    free(json);
    return line;
}

static AskdbError *
write_output(const Invocation *invocation, const json_t *report)
{
    const char *path = invocation->eval.output;
    const Format format = g_str_has_suffix(path, ".json")  ? FORMAT_JSON
                          : g_str_has_suffix(path, ".csv") ? FORMAT_CSV
                                                           : FORMAT_MARKDOWN;
    g_autofree char *text = word_in(invocation, report, format);

    return output_file_write(FLAG_OUTPUT, path, text);
}

static gint64
count_in(const json_t *report, const char *part, const char *key)
{
    return json_integer_value(json_object_get(json_object_get(report, part), key));
}

/* A case that could not be measured is no pass: either it is worth another try, or it is broken. */
static ExitStatus
judge_run(const json_t *report)
{
    const gint64 right = count_in(report, "summary", "right");
    const gint64 retriable = count_in(report, "summary", "outages");

    if (json_object_get(report, "summary") == NULL)
        return count_in(report, "comparison", "broken") > 0 ? EXIT_FOUND_FAILURES : EXIT_ANSWERED;
    if (right + retriable < count_in(report, "summary", "cases"))
        return EXIT_FOUND_FAILURES;
    return retriable > 0 ? EXIT_RETRY_LATER : EXIT_ANSWERED;
}

static ExitStatus
deliver(const Invocation *invocation, const json_t *report, const AskdbError *stop)
{
    g_autofree char *text = word_in(invocation, report, invocation->format);
    /* A run that measured nothing does not replace the last report. */
    g_autoptr(AskdbError) unwritten =
        invocation->eval.output && (stop == NULL || count_in(report, "summary", "measured") > 0)
            ? write_output(invocation, report)
            : NULL;

    write_raw(OUT, text);
    if (stop != NULL || unwritten != NULL) {
        print_error(stop ? stop : unwritten);
        return exit_status_of(stop ? stop : unwritten);
    }
    if (count_in(report, "summary", "outages") > 0)
        print_note("An outage left cases unmeasured. Add --resume to ask only those again.");
    return judge_run(report);
}

static json_t *
compare_saved(const Invocation *invocation, const json_t *earlier, AskdbError **error)
{
    g_autoptr(json_t) later = eval_read_report(invocation->operand, error);
    g_autoptr(json_t) report =
        later ? json_pack("{so sn}", "comparison", eval_compare(earlier, later), "error") : NULL;

    if (report != NULL && invocation->format == FORMAT_CSV)
        *error = usage_error("Use table, markdown or --json.", "a comparison has no CSV form");
    else if (report != NULL && count_in(report, "comparison", "paired") == 0)
        *error = usage_error("Compare two runs of the same cases.",
                             "the two runs have no measured case in common");
    return *error ? NULL : g_steal_pointer(&report);
}

static json_t *
run_cases(const Invocation *invocation, const json_t *earlier, AskdbError **error)
{
    Meter meter = {invocation, g_get_monotonic_time(), g_get_monotonic_time()};
    json_t *report =
        eval_run(invocation->config, &invocation->eval,
                 &(EvalObserver){show_case, show_event, &meter}, invocation->cancel, error);

    status_hide();
    g_free(meter.line);
    if (report != NULL && earlier != NULL)
        json_object_set_new(report, "comparison", eval_compare(earlier, report));
    return report;
}

ExitStatus
command_eval(const Invocation *invocation)
{
    g_autoptr(AskdbError) error = check_output(invocation);
    g_autoptr(json_t) earlier = !error && invocation->earlier_run
                                    ? eval_read_report(invocation->earlier_run, &error)
                                    : NULL;
    g_autoptr(json_t) report =
        error ? NULL
              : (invocation->operand ? compare_saved : run_cases)(invocation, earlier, &error);

    return report ? deliver(invocation, report, error) : report_failure(invocation, error);
}
