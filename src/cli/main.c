/* main.c: read the arguments, and run the command. */
#include "cli/cli.h"
#include "cli/signals.h"
#include "cli/terminal.h"
#include "mcp/pipe.h"
#include "server/serve.h"

static ExitStatus
run_on_database(const Invocation *invocation)
{
    g_autoptr(AskdbError) error = NULL;
    g_autoptr(Askdb) askdb = askdb_open(invocation->config, invocation->cancel, &error);

    if (askdb == NULL)
        return report_failure(invocation, error);
    switch (invocation->command) {
    case COMMAND_CHAT:
        return command_chat(invocation, askdb);
    case COMMAND_SQL:
        return command_sql(invocation, askdb);
    case COMMAND_TABLES:
        return command_tables(invocation, askdb);
    case COMMAND_CHECK:
        return command_check(invocation, askdb);
    default:
        return command_ask(invocation, askdb);
    }
}

static void
print_notices(const AskdbConfig *config)
{
    for (size_t i = 0; config != NULL && askdb_config_notice(config, i) != NULL; i++)
        print_note(askdb_config_notice(config, i));
}

static ExitStatus
run(char **arguments)
{
    g_auto(Invocation) invocation = {.cancel = signals_catch()};
    g_autoptr(AskdbError) error = read_arguments(&invocation, arguments);

    print_notices(invocation.config);
    if (error != NULL)
        return report_failure(&invocation, error);
    switch (invocation.command) {
    case COMMAND_HELP:
        print_help();
        return EXIT_ANSWERED;
    case COMMAND_VERSION:
        write_raw(OUT, "askdb ");
        say(OUT, STYLE_PLAIN, askdb_version(), "\n");
        return EXIT_ANSWERED;
    case COMMAND_DOCTOR:
        return command_doctor(&invocation);
    case COMMAND_EVAL:
        return command_eval(&invocation);
    case COMMAND_HISTORY:
        return command_history(&invocation);
    case COMMAND_REPLAY:
        return command_replay(&invocation);
    case COMMAND_SERVE:
        signals_stop_gently();
        return server_run(invocation.config, invocation.cancel, &error)
                   ? EXIT_ANSWERED
                   : report_failure(&invocation, error);
    case COMMAND_MCP:
        return mcp_serve_stdio(invocation.config, invocation.cancel, &error)
                   ? EXIT_ANSWERED
                   : report_failure(&invocation, error);
    case COMMAND_INIT:
        return command_init(&invocation);
    default:
        return run_on_database(&invocation);
    }
}

int
main(int count G_GNUC_UNUSED, char **arguments)
{
    g_autofree char *message = NULL;
    g_autoptr(AskdbError) error = NULL;
    ExitStatus status;

    status = run(arguments);
    signals_pass_on();
    /* A connection attempt may still be running in a library that exit() would take apart. */
    if (status == EXIT_INTERRUPTED && output_problem() == 0)
        _exit(EXIT_INTERRUPTED);
    if (output_problem() == 0)
        return (int)status;
    message = g_strconcat("could not write the output: ", g_strerror(output_problem()), NULL);
    error = askdb_error_new("failed", message,
                            "Let the next program read to the end, or write to a file with room.");
    print_error(error);
    return EXIT_FAILED;
}
