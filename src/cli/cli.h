/* cli.h: what the commands share. They reach the library through askdb.h. */
#pragma once

#include "cli/usage.h"
#include "eval/eval.h"

#include <askdb.h>
#include <glib.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Askdb, askdb_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AskdbAnswer, askdb_answer_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AskdbConversation, askdb_conversation_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AskdbError, askdb_error_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AskdbQuery, askdb_query_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AskdbStore, askdb_store_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AskdbTables, askdb_tables_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

typedef enum {
    EXIT_ANSWERED = 0,
    EXIT_FAILED = 1,
    EXIT_USAGE = 2,
    EXIT_FOUND_FAILURES = 3,
    EXIT_CLARIFY = 4,
    EXIT_RETRY_LATER = 75,
    EXIT_INTERRUPTED = 130,
} ExitStatus;

typedef enum {
    FORMAT_TABLE,
    FORMAT_CSV,
    FORMAT_MARKDOWN,
    FORMAT_JSON,
    FORMAT_EVENTS,
} Format;

typedef struct {
    Command command;
    char *operand; /* the question or the statement */
    Format format;
    gboolean is_verbose;
    gboolean wants_rerun;
    char *chart_file;
    char *conversation;
    char *search;
    size_t limit;
    EvalOptions eval;
    char *earlier_run; /* to compare with */
    AskdbConfig *config;
    AskdbCancel *cancel;
} Invocation;

/* arguments.c. Even on failure it fills what it could, so that the error has the right form. */
AskdbError *read_arguments(Invocation *invocation, char **arguments);
void invocation_clear(Invocation *invocation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Invocation, invocation_clear)
AskdbError *usage_error(const char *hint, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* failure.c */
ExitStatus exit_status_of(const AskdbError *error);
void print_error(const AskdbError *error);
void print_note(const char *message);
void print_warning(const char *message);
void print_query_warnings(const AskdbQuery *query);
/* Prints @error in the form of the command's output too. */
ExitStatus report_failure(const Invocation *invocation, const AskdbError *error);

ExitStatus command_ask(const Invocation *invocation, Askdb *askdb);
ExitStatus command_chat(const Invocation *invocation, Askdb *askdb);
ExitStatus command_sql(const Invocation *invocation, Askdb *askdb);
ExitStatus command_tables(const Invocation *invocation, Askdb *askdb);
ExitStatus command_check(const Invocation *invocation, Askdb *askdb);
ExitStatus command_init(const Invocation *invocation);
ExitStatus command_doctor(const Invocation *invocation);
ExitStatus command_eval(const Invocation *invocation);
ExitStatus command_history(const Invocation *invocation);
ExitStatus command_replay(const Invocation *invocation);

/* output_file.c: @path is the value of @flag. */
/* Refuses to replace a database. Call it before any is open: closing a file drops its locks. */
AskdbError *output_file_check(Flag flag, const char *path);
AskdbError *output_file_write(Flag flag, const char *path, const char *text);
/* Words errno. */
AskdbError *output_file_failure(Flag flag, const char *path, const char *code);

/* help.c */
void print_help(void);

/* history.c: @line is what follows "askdb history". */
ExitStatus run_history_action(const Invocation *invocation, const AskdbStore *store,
                              const char *line);

/* ask.c: one question, shown as it goes. */
ExitStatus ask_and_show(const Invocation *invocation, Askdb *askdb, AskdbConversation *conversation,
                        const char *question);
/* Where the default store cannot be used, says so and gives one that keeps nothing. */
AskdbStore *open_store(const Invocation *invocation, AskdbError **error);
