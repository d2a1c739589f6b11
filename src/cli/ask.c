/* ask.c: the `ask` command. */
#include "cli/cli.h"
#include "cli/terminal.h"
#include "cli/view.h"

ExitStatus
ask_and_show(const Invocation *invocation, Askdb *askdb, AskdbConversation *conversation,
             const char *question)
{
    View view = {invocation};
    g_autoptr(AskdbAnswer) answer =
        askdb_ask(askdb, conversation, question, view_show_event, &view, invocation->cancel);

    switch (askdb_answer_status(answer)) {
    case ASKDB_STATUS_ANSWERED:
        return EXIT_ANSWERED;
    case ASKDB_STATUS_CLARIFY:
        return EXIT_CLARIFY;
    case ASKDB_STATUS_DECLINED:
        return EXIT_FAILED;
    default:
        return exit_status_of(askdb_answer_error(answer));
    }
}

AskdbConversation *
start_conversation(const Invocation *invocation)
{
    if (invocation->conversation != NULL) {
        say(ERR, STYLE_WARNING, "note: ", "");
        say(ERR, STYLE_PLAIN, "This version stores no conversations, so this one starts empty.",
            "\n");
    }
    return askdb_conversation_new(invocation->conversation);
}

ExitStatus
command_ask(const Invocation *invocation, Askdb *askdb)
{
    g_autoptr(AskdbConversation) conversation = start_conversation(invocation);

    return ask_and_show(invocation, askdb, conversation, invocation->operand);
}
