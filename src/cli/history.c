/* history.c: the `history` command: stored conversations, and remembered readings. */
#include "cli/cli.h"
#include "cli/grid.h"
#include "cli/terminal.h"
#include "cli/view.h"

#include <jansson.h>

#define USAGE                                                                                      \
    "Use: askdb history [list | search TEXT | show ID | delete ID | clear | readings | forget "    \
    "[METRIC]]."
#define DEFAULT_LIMIT 50

typedef bool (*Action)(const Invocation *invocation, const AskdbStore *store, const char *argument,
                       AskdbError **error);

static void
append_json_value(GString *text, const AskdbQuery *rows, size_t row, size_t column)
{
    const char *value = askdb_query_value_text(rows, row, column);
    json_t *string;
    char *quoted;

    if (askdb_query_value_type(rows, row, column) == ASKDB_VALUE_INTEGER ||
        g_str_equal(askdb_query_column_name(rows, column), "answer")) {
        g_string_append(text, value);
        return;
    }
    string = json_string(value);
    quoted = json_dumps(string, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
    g_string_append(text, quoted);
    free(quoted);
    json_decref(string);
}

static void
print_json(const char *key, const AskdbQuery *rows)
{
    GString *text = g_string_new(NULL);

    g_string_printf(text, "{\"%s\":[", key);
    for (size_t row = 0; row < askdb_query_row_count(rows); row++) {
        for (size_t column = 0; column < askdb_query_column_count(rows); column++) {
            g_string_append_printf(text, "%s\"%s\":",
                                   column > 0 ? ","
                                   : row > 0  ? ",{"
                                              : "{",
                                   askdb_query_column_name(rows, column));
            append_json_value(text, rows, row, column);
        }
        g_string_append_c(text, '}');
    }
    write_json_line(g_string_free(g_string_append(text, "],\"error\":null}"), FALSE));
}

static void
print_rows(const Invocation *invocation, const char *key, const AskdbQuery *rows,
           const char *if_none)
{
    g_autoptr(GString) text = g_string_new(NULL);

    if (invocation->format == FORMAT_JSON) {
        print_json(key, rows);
    } else if (askdb_query_row_count(rows) == 0 && invocation->format == FORMAT_TABLE) {
        say(ERR, STYLE_PLAIN, if_none, "\n");
    } else {
        append_query_rows(text, rows, invocation->format, G_MAXSIZE);
        write_paged(text);
    }
}

static bool
report_done(const Invocation *invocation, const char *sentence)
{
    if (invocation->format == FORMAT_JSON)
        write_json_line(g_strdup("{\"error\":null}"));
    else
        say(ERR, STYLE_PLAIN, sentence, "\n");
    return true;
}

static bool
list(const Invocation *invocation, const AskdbStore *store, const char *words, AskdbError **error)
{
    const char *search = words ? words : invocation->search;
    const gboolean is_cut = invocation->limit == 0 && invocation->format == FORMAT_TABLE;
    g_autoptr(AskdbQuery) rows =
        askdb_store_conversations(store, search, is_cut ? DEFAULT_LIMIT : invocation->limit, error);

    if (rows == NULL)
        return false;
    print_rows(invocation, "conversations", rows,
               search ? "No conversation has those words." : "No conversations are stored.");
    if (is_cut && askdb_query_row_count(rows) == DEFAULT_LIMIT)
        say(ERR, STYLE_DIM, "These are the latest. --limit N lists more.", "\n");
    return true;
}

static bool
show(const Invocation *invocation, const AskdbStore *store, const char *id, AskdbError **error)
{
    g_autoptr(AskdbQuery) turns = askdb_store_turns(store, id, error);

    if (turns != NULL && invocation->format == FORMAT_JSON) {
        print_json("turns", turns);
        return true;
    }
    for (size_t row = 0; turns != NULL && row < askdb_query_row_count(turns); row++) {
        g_autoptr(AskdbAnswer) answer =
            askdb_answer_from_json(askdb_query_value_text(turns, row, 3));

        write_raw(OUT, row > 0 ? "\n" : "");
        view_show_question(askdb_answer_question(answer), askdb_query_value_text(turns, row, 1));
        view_show_past_answer(invocation, answer);
    }
    return turns != NULL;
}

static bool
delete_one(const Invocation *invocation, const AskdbStore *store, const char *id,
           AskdbError **error)
{
    return askdb_store_delete(store, id, error) && report_done(invocation, "It is deleted.");
}

static bool
clear(const Invocation *invocation, const AskdbStore *store, const char *argument G_GNUC_UNUSED,
      AskdbError **error)
{
    return askdb_store_clear(store, error) &&
           report_done(invocation, "Every conversation is deleted.");
}

static bool
list_readings(const Invocation *invocation, const AskdbStore *store,
              const char *argument G_GNUC_UNUSED, AskdbError **error)
{
    g_autoptr(AskdbQuery) rows = askdb_store_readings(store, error);

    if (rows != NULL)
        print_rows(invocation, "readings", rows, "No reading is remembered.");
    return rows != NULL;
}

static bool
forget(const Invocation *invocation, const AskdbStore *store, const char *metric,
       AskdbError **error)
{
    return askdb_store_forget(store, metric, error) &&
           report_done(invocation, "Forgotten. askdb will ask again.");
}

static Action
find_action(const char *name, gboolean has_argument)
{
    static const struct {
        const char *name;
        Action action;
        gboolean needs_argument;
        gboolean takes_argument;
    } ACTIONS[] = {
        {"list", list, FALSE, FALSE},    {"search", list, TRUE, TRUE},
        {"show", show, TRUE, TRUE},      {"delete", delete_one, TRUE, TRUE},
        {"clear", clear, FALSE, FALSE},  {"readings", list_readings, FALSE, FALSE},
        {"forget", forget, FALSE, TRUE},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(ACTIONS); i++) {
        if (g_str_equal(name, ACTIONS[i].name) &&
            (has_argument ? ACTIONS[i].takes_argument : !ACTIONS[i].needs_argument))
            return ACTIONS[i].action;
    }
    return NULL;
}

ExitStatus
run_history_action(const Invocation *invocation, const AskdbStore *store, const char *line)
{
    g_auto(GStrv) words = g_strsplit(*line != '\0' ? line : "list", " ", 2);
    const Action action = find_action(words[0], words[1] != NULL);
    g_autoptr(AskdbError) error = NULL;

    if (action == NULL)
        error = usage_error(USAGE, "cannot do \"history %s\"", line);
    else if (action != list && invocation->search != NULL)
        error = usage_error(USAGE, "--search is only for listing");
    else if (action(invocation, store, words[1], &error))
        return EXIT_ANSWERED;
    return report_failure(invocation, error);
}

ExitStatus
command_history(const Invocation *invocation)
{
    g_autoptr(AskdbError) error = NULL;
    g_autoptr(AskdbStore) store = askdb_store_open(invocation->config, &error);

    if (store == NULL)
        return report_failure(invocation, error);
    return run_history_action(invocation, store, invocation->operand ? invocation->operand : "");
}
