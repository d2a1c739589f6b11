/* failure.c: one message, the right exit status, and the JSON that a program expects. */
#include "cli/cli.h"
#include "cli/status.h"
#include "cli/terminal.h"
#include "cli/view.h"

ExitStatus
exit_status_of(const AskdbError *error)
{
    if (g_str_equal(askdb_error_code(error), "config"))
        return EXIT_USAGE;
    if (g_str_equal(askdb_error_code(error), "cancelled"))
        return EXIT_INTERRUPTED;
    return askdb_error_is_temporary(error) ? EXIT_RETRY_LATER : EXIT_FAILED;
}

void
print_error(const AskdbError *error)
{
    status_hide();
    say(ERR, STYLE_ERROR, "askdb: ", "");
    say(ERR, STYLE_PLAIN, askdb_error_message(error), "\n");
    say(ERR, STYLE_DIM, "hint: ", "");
    say(ERR, STYLE_PLAIN, askdb_error_hint(error), "\n");
}

void
print_note(const char *message)
{
    say(ERR, STYLE_WARNING, "note: ", "");
    say(ERR, STYLE_PLAIN, message, "\n");
}

void
print_warning(const char *message)
{
    say(ERR, STYLE_WARNING, "warning: ", "");
    say(ERR, STYLE_PLAIN, message, "\n");
}

void
print_query_warnings(const AskdbQuery *query)
{
    for (size_t i = 0; askdb_query_warning_code(query, i) != NULL; i++)
        print_warning(askdb_query_warning_message(query, i));
}

ExitStatus
report_failure(const Invocation *invocation, const AskdbError *error)
{
    static const char *const EMPTY_RESULTS[] = {[COMMAND_SQL] = "\"query\":null",
                                                [COMMAND_TABLES] = "\"tables\":[]",
                                                [COMMAND_DOCTOR] = "\"checks\":[]",
                                                [COMMAND_CHECK] = "\"problems\":[]",
                                                [COMMAND_INIT] = "\"path\":null",
                                                [COMMAND_HISTORY] = "\"conversations\":[]",
                                                [COMMAND_REPLAY] = "\"reruns\":[]",
                                                [COMMAND_SERVE] = "\"url\":null",
                                                [COMMAND_MCP] = "\"url\":null",
                                                [COMMAND_EVAL] = "\"cases\":[],\"summary\":{}",
                                                [COMMAND_VERSION] = NULL};
    const char *empty_result = EMPTY_RESULTS[invocation->command];

    if (empty_result == NULL) {
        askdb_answer_free(askdb_answer_from_error(invocation->operand, error, view_show_event,
                                                  &(View){invocation}));
        return exit_status_of(error);
    }
    print_error(error);
    if (invocation->format == FORMAT_JSON) {
        g_autofree char *json = askdb_error_json(error);

        write_json_line(g_strdup_printf("{%s,\"error\":%s}", empty_result, json));
    }
    return exit_status_of(error);
}
