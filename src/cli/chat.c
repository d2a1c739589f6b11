/* chat.c: the `chat` command: questions that can refer to the ones before. */
#include "cli/cli.h"
#include "cli/editor.h"
#include "cli/signals.h"
#include "cli/terminal.h"

#define GREETING                                                                                   \
    "Ask in plain language. Ctrl-C stops a question, Ctrl-D leaves, /help lists the commands."
#define HELP                                                                                       \
    "/tables          list tables and columns\n"                                                   \
    "/sql STATEMENT   run your own SQL\n"                                                          \
    "/new             forget the earlier questions\n"                                              \
    "/quit            leave"

static gboolean
is_farewell(const char *line)
{
    static const char *const WORDS[] = {"/quit", "/exit", "/q", "\\q", "quit", "exit", NULL};

    return g_strv_contains(WORDS, line);
}

static ExitStatus
take_line(const Invocation *invocation, Askdb *askdb, AskdbConversation **conversation, char *line)
{
    Invocation inner = *invocation;

    if (line[0] != '/')
        return ask_and_show(invocation, askdb, *conversation, line);
    /* These two have no events, but must not put a table among lines of JSON. */
    inner.format = invocation->format == FORMAT_EVENTS ? FORMAT_JSON : invocation->format;
    if (g_str_equal(line, "/tables")) {
        inner.command = COMMAND_TABLES;
        return command_tables(&inner, askdb);
    }
    if (g_str_has_prefix(line, "/sql ")) {
        inner.command = COMMAND_SQL;
        inner.operand = line + strlen("/sql");
        return command_sql(&inner, askdb);
    }
    if (g_str_equal(line, "/new")) {
        askdb_conversation_free(*conversation);
        *conversation = askdb_conversation_new(NULL);
        say(ERR, STYLE_DIM, "This is a new conversation.", "\n");
        return EXIT_ANSWERED;
    }
    say(ERR, STYLE_PLAIN, HELP, "\n");
    return g_str_equal(line, "/help") ? EXIT_ANSWERED : EXIT_USAGE;
}

ExitStatus
command_chat(const Invocation *invocation, Askdb *askdb)
{
    const gboolean has_person = isatty(STDIN_FILENO);
    g_autoptr(AskdbConversation) conversation = start_conversation(invocation);
    g_autoptr(Editor) editor = editor_new();
    g_autofree char *line = g_strdup(invocation->operand ? invocation->operand : "");
    ExitStatus status = EXIT_ANSWERED;

    if (has_person)
        say(ERR, STYLE_DIM, GREETING, "\n");
    while (line != NULL && !is_farewell(line)) {
        if (*line != '\0') {
            const ExitStatus outcome = take_line(invocation, askdb, &conversation, line);

            status = status == EXIT_ANSWERED || status == EXIT_CLARIFY ? outcome : status;
            write_raw(ERR, has_person ? "\n" : "");
        }
        if (output_problem() != 0 || signals_want_exit() ||
            (!has_person && askdb_cancel_is_requested(invocation->cancel)))
            return EXIT_INTERRUPTED;
        askdb_cancel_reset(invocation->cancel);
        g_free(line);
        line = editor_read(editor);
    }
    /* A person saw each outcome. A script gets the first failure. */
    return has_person ? EXIT_ANSWERED : status;
}
