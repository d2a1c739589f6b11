/* ask.c: the `ask` command. */
#include "cli/cli.h"
#include "cli/terminal.h"
#include "cli/view.h"

static ExitStatus
write_chart(const char *path, const AskdbAnswer *answer)
{
    g_autoptr(AskdbError) error = NULL;

    if (askdb_answer_chart(answer) == NULL) {
        print_warning("This result makes no chart, so the file of --chart was not written.");
        return EXIT_ANSWERED;
    }
    error = output_file_write(FLAG_CHART, path, askdb_answer_chart(answer));
    if (error == NULL)
        return EXIT_ANSWERED;
    print_error(error);
    return EXIT_FAILED;
}

ExitStatus
ask_and_show(const Invocation *invocation, Askdb *askdb, AskdbConversation *conversation,
             const char *question)
{
    View view = {invocation, .start = g_get_monotonic_time()};
    g_autoptr(AskdbAnswer) answer =
        askdb_ask(askdb, conversation, question, view_show_event, &view, invocation->cancel);

    switch (askdb_answer_status(answer)) {
    case ASKDB_STATUS_ANSWERED:
        return invocation->chart_file ? write_chart(invocation->chart_file, answer) : EXIT_ANSWERED;
    case ASKDB_STATUS_CLARIFY:
        return EXIT_CLARIFY;
    case ASKDB_STATUS_DECLINED:
        return EXIT_FAILED;
    default:
        return exit_status_of(askdb_answer_error(answer));
    }
}

AskdbStore *
open_store(const Invocation *invocation, AskdbError **error)
{
    const gboolean is_needed =
        invocation->conversation != NULL || askdb_config_get(invocation->config, "store") != NULL;
    g_autoptr(AskdbError) problem = NULL;
    AskdbStore *store = askdb_store_open(invocation->config, is_needed ? error : &problem);
    g_autofree char *note = NULL;

    if (store != NULL || is_needed)
        return store;
    note = g_strdup_printf("Nothing will be stored: %s. %s", askdb_error_message(problem),
                           askdb_error_hint(problem));
    print_note(note);
    askdb_config_set(invocation->config, "store", "off", NULL);
    return askdb_store_open(invocation->config, error);
}

static void
say_how_to_reply(const AskdbConversation *conversation)
{
    g_autofree char *quoted = g_shell_quote(askdb_conversation_id(conversation));
    g_autofree char *text = g_strdup_printf(
        "To reply, run the same command with --conversation %s and your reply as the question.",
        quoted);

    say(ERR, STYLE_DIM, text, "\n");
}

ExitStatus
command_ask(const Invocation *invocation, Askdb *askdb)
{
    g_autoptr(AskdbError) error = NULL;
    g_autoptr(AskdbStore) store = open_store(invocation, &error);
    g_autoptr(AskdbConversation) conversation =
        store ? askdb_conversation_open(store, invocation->conversation, &error) : NULL;
    ExitStatus status;

    if (conversation == NULL)
        return report_failure(invocation, error);
    status = ask_and_show(invocation, askdb, conversation, invocation->operand);
    if (status == EXIT_CLARIFY && invocation->format < FORMAT_JSON &&
        g_strcmp0(askdb_config_get(invocation->config, "store"), "off") != 0)
        say_how_to_reply(conversation);
    return status;
}
