/* chat.c: the `chat` command: questions that can refer to the ones before. */
#include "cli/cli.h"
#include "cli/editor.h"
#include "cli/signals.h"
#include "cli/terminal.h"

#define GREETING                                                                                   \
    "Ask in plain language. Ctrl-C stops a question, Ctrl-D leaves, /help lists the commands."
#define HELP                                                                                       \
    "/tables [WORDS]      list tables and columns, or search them\n"                               \
    "/sql STATEMENT       run your own SQL\n"                                                      \
    "/verify [QUESTION]   save the last answer's SQL as a verified query\n"                        \
    "/readings            list the readings of metrics that you chose\n"                           \
    "/forget [METRIC]     forget one of them, or all\n"                                            \
    "/new                 start another conversation\n"                                            \
    "/quit                leave"

typedef struct {
    Askdb *askdb;
    const AskdbStore *store;
    AskdbConversation *conversation;
} Chat;

static gboolean
is_farewell(const char *line)
{
    static const char *const WORDS[] = {"/quit", "/exit", "/q", "\\q", "quit", "exit", NULL};

    return g_strv_contains(WORDS, line);
}

static gboolean
is_call_for_help(const char *line)
{
    static const char *const WORDS[] = {"/help", "/?", "\\?", "help", "?", NULL};

    return g_strv_contains(WORDS, line);
}

/* What follows @command in @line, or NULL if the line is another command. */
static char *
argument_of(char *line, const char *command)
{
    char *rest = line + strcspn(line, " ");

    return (size_t)(rest - line) == strlen(command) && g_str_has_prefix(line, command)
               ? rest + strspn(rest, " ")
               : NULL;
}

static ExitStatus
verify(const Chat *chat, const char *question)
{
    g_autoptr(AskdbError) error = NULL;
    char *path = askdb_verify_last(chat->askdb, chat->conversation, question, &error);

    if (path == NULL) {
        print_error(error);
        return exit_status_of(error);
    }
    say(ERR, STYLE_PLAIN, "Saved as a verified query in ", "");
    say(ERR, STYLE_PLAIN, path, ".\n");
    askdb_free(path);
    return EXIT_ANSWERED;
}

static ExitStatus
take_line(const Invocation *invocation, Chat *chat, char *line)
{
    Invocation inner = *invocation;

    if (is_call_for_help(line)) {
        say(ERR, STYLE_PLAIN, HELP, "\n");
        return EXIT_ANSWERED;
    }
    if (line[0] != '/')
        return ask_and_show(invocation, chat->askdb, chat->conversation, line);
    /* These have no events, but must not put a table among lines of JSON. */
    inner.format = invocation->format == FORMAT_EVENTS ? FORMAT_JSON : invocation->format;
    if (argument_of(line, "/tables") != NULL) {
        inner.command = COMMAND_TABLES;
        inner.search = g_str_equal(line, "/tables") ? NULL : argument_of(line, "/tables");
        return command_tables(&inner, chat->askdb);
    }
    if (g_str_has_prefix(line, "/sql ")) {
        inner.command = COMMAND_SQL;
        inner.operand = argument_of(line, "/sql");
        return command_sql(&inner, chat->askdb);
    }
    if (argument_of(line, "/verify") != NULL)
        return verify(chat, argument_of(line, "/verify"));
    if (argument_of(line, "/forget") != NULL || g_str_equal(line, "/readings")) {
        inner.command = COMMAND_HISTORY;
        return run_history_action(&inner, chat->store, line + 1);
    }
    if (g_str_equal(line, "/new")) {
        askdb_conversation_free(chat->conversation);
        chat->conversation = askdb_conversation_open(chat->store, NULL, NULL);
        say(ERR, STYLE_DIM, "This is a new conversation.", "\n");
        return EXIT_ANSWERED;
    }
    say(ERR, STYLE_PLAIN, "That is not one of these commands:\n" HELP, "\n");
    return EXIT_USAGE;
}

static ExitStatus
converse(const Invocation *invocation, Chat *chat)
{
    const gboolean has_person = isatty(STDIN_FILENO);
    g_autoptr(Editor) editor = editor_new();
    g_autofree char *line = g_strdup(invocation->operand ? invocation->operand : "");
    ExitStatus status = EXIT_ANSWERED;

    if (has_person)
        say(ERR, STYLE_DIM, GREETING, "\n");
    while (line != NULL && !is_farewell(line)) {
        if (*line != '\0') {
            const ExitStatus outcome = take_line(invocation, chat, line);

            status = status == EXIT_ANSWERED || status == EXIT_CLARIFY ? outcome : status;
            write_raw(ERR, has_person ? "\n" : "");
        }
        if (output_problem() != 0 || signals_want_exit() ||
            (!has_person && askdb_cancel_is_requested(invocation->cancel)))
            return EXIT_INTERRUPTED;
        askdb_cancel_reset(invocation->cancel);
        g_free(line);
        line = editor_read(editor);
        /* A Ctrl-C at the prompt may be handled late, and is not meant for this line. */
        if (has_person && !signals_want_exit())
            askdb_cancel_reset(invocation->cancel);
    }
    /* A person saw each outcome. A script gets the first failure. */
    return has_person ? EXIT_ANSWERED : status;
}

ExitStatus
command_chat(const Invocation *invocation, Askdb *askdb)
{
    g_autoptr(AskdbError) error = NULL;
    g_autoptr(AskdbStore) store = open_store(invocation, &error);
    Chat chat = {askdb, store,
                 store ? askdb_conversation_open(store, invocation->conversation, &error) : NULL};
    const ExitStatus status =
        chat.conversation ? converse(invocation, &chat) : report_failure(invocation, error);

    askdb_conversation_free(chat.conversation);
    return status;
}
