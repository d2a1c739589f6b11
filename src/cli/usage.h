/* usage.h: the one table of commands and flags. The parser, --help, the man page and the shells'
 * completions are all made from it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    COMMAND_ASK,
    COMMAND_CHAT,
    COMMAND_SQL,
    COMMAND_TABLES,
    COMMAND_HISTORY,
    COMMAND_REPLAY,
    COMMAND_INIT,
    COMMAND_CHECK,
    COMMAND_EVAL,
    COMMAND_SERVE,
    COMMAND_MCP,
    COMMAND_DOCTOR,
    COMMAND_HELP,
    COMMAND_VERSION,
    COMMAND_COUNT,
} Command;

typedef enum {
    FLAG_DB,
    FLAG_METRICS,
    FLAG_DBT,
    FLAG_MAX_ROWS,
    FLAG_TIMEOUT,
    FLAG_MAX_COST,
    FLAG_APPROVE,
    FLAG_PROVIDER,
    FLAG_MODEL,
    FLAG_BASE_URL,
    FLAG_MODE,
    FLAG_MAX_TURNS,
    FLAG_MODEL_SEES,
    FLAG_FORMAT,
    FLAG_JSON,
    FLAG_EVENTS,
    FLAG_VERBOSE,
    FLAG_CHART,
    FLAG_SEARCH,
    FLAG_LIMIT,
    FLAG_CONVERSATION,
    FLAG_RERUN,
    FLAG_CASES,
    FLAG_PUBLIC,
    FLAG_DB_DIR,
    FLAG_DATABASES,
    FLAG_ONLY,
    FLAG_SAMPLE,
    FLAG_SEED,
    FLAG_NO_EVIDENCE,
    FLAG_SCORING,
    FLAG_PREDICTIONS,
    FLAG_DRY_RUN,
    FLAG_JUDGE,
    FLAG_JUDGE_MODEL,
    FLAG_CONCURRENCY,
    FLAG_RESUME,
    FLAG_OUTPUT,
    FLAG_COMPARE,
    FLAG_PORT,
    FLAG_LISTEN,
    FLAG_CONFIG,
    FLAG_STORE,
    FLAG_NO_TRACE,
    FLAG_INTERACTIVE,
    FLAG_HELP,
    FLAG_VERSION,
    FLAG_COUNT,
} Flag;

#define FIRST_EVAL_FLAG FLAG_CASES
#define LAST_EVAL_FLAG FLAG_COMPARE

/* What a shell offers for a value, besides its `words`. */
typedef enum {
    PATHS_NONE,
    PATHS_FILES,
    PATHS_FOLDERS,
} Paths;

typedef struct {
    const char *name;
    const char *operand; /* NULL when it takes none */
    const char *help;    /* what follows a semicolon is left out where room is short */
    const char *words;   /* between spaces, or NULL */
    Paths paths;
} CommandUsage;

typedef struct {
    const char *name;
    const char *value; /* NULL for a switch */
    const char *help;
    guint commands; /* a bit for each that it is of use to; 0 for all */
    const char *words;
    Paths paths;
    char letter;
    bool is_setting;     /* it sets the library's setting of the same name */
    const char *section; /* that starts with it */
} FlagUsage;

extern const CommandUsage COMMANDS[COMMAND_COUNT];
extern const FlagUsage FLAGS[FLAG_COUNT];

extern const char USAGE_PURPOSE[];
extern const char *const USAGE_EXAMPLES[]; /* NULL ends them */
extern const char USAGE_SETTINGS[];
extern const char USAGE_EXIT_STATUS[];

static inline gboolean
flag_serves(Flag flag, Command command)
{
    return FLAGS[flag].commands == 0 || (FLAGS[flag].commands & (1U << command)) != 0;
}
