/* replay.c: the `replay` command: show a trace again, or run its SQL again. */
#include "cli/cli.h"
#include "cli/grid.h"
#include "cli/terminal.h"
#include "cli/view.h"

typedef struct {
    char *question;
    char *time;
    char *database;
    AskdbAnswer *answer;
} Past;

static void
past_clear(Past *past)
{
    g_free(past->question);
    g_free(past->time);
    g_free(past->database);
    askdb_answer_free(past->answer);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Past, past_clear)

static void
gather(const AskdbEvent *event, void *data)
{
    Past *past = data;

    if (askdb_event_kind(event) == ASKDB_EVENT_NOTICE &&
        strstr(askdb_event_text(event), "trace") != NULL)
        print_note(askdb_event_text(event));
    if (askdb_event_kind(event) == ASKDB_EVENT_QUESTION && past->question == NULL) {
        past->question = g_strdup(askdb_event_text(event));
        past->time = g_strdup(askdb_event_time(event));
        past->database = g_strdup(askdb_event_database(event));
    }
    if (askdb_event_kind(event) == ASKDB_EVENT_END && past->answer == NULL) {
        g_autofree char *json = askdb_answer_json(askdb_event_answer(event));

        past->answer = askdb_answer_from_json(json);
    }
}

static void
show_changes(const Invocation *invocation, const AskdbQuery *now, const AskdbQuery *changes)
{
    g_autoptr(GString) text = g_string_new(NULL);

    view_show_sql(invocation, askdb_query_sql(now));
    if (askdb_query_row_count(changes) == 0 && invocation->format != FORMAT_CSV)
        g_string_append(text, "Nothing has changed in the rows.\n");
    else
        append_query_rows(text, changes, invocation->format, G_MAXSIZE);
    write_raw(OUT, text->str);
    print_query_warnings(now);
    print_query_warnings(changes);
}

static gboolean
rerun_query(const Invocation *invocation, Askdb *askdb, const AskdbQuery *before, GString *json,
            AskdbError **error)
{
    g_autoptr(AskdbQuery) now =
        askdb_run_sql(askdb, askdb_query_sql(before), invocation->cancel, error);
    g_autoptr(AskdbQuery) changes = now ? askdb_query_changes(before, now) : NULL;
    g_autofree char *now_json = NULL;
    g_autofree char *changes_json = NULL;

    if (now == NULL)
        return FALSE;
    if (invocation->format != FORMAT_JSON) {
        show_changes(invocation, now, changes);
        return TRUE;
    }
    now_json = askdb_query_json(now);
    changes_json = askdb_query_json(changes);
    g_string_append_printf(json, "%s{\"query\":%s,\"changes\":%s}", json->len > 0 ? "," : "",
                           now_json, changes_json);
    return TRUE;
}

/* A server's name in a trace has no account, so only a file can be opened from it. */
static Askdb *
open_for_rerun(const Invocation *invocation, const Past *past, AskdbError **error)
{
    Askdb *askdb;

    if (askdb_config_get(invocation->config, "db") == NULL && past->database != NULL &&
        strstr(past->database, "://") == NULL)
        askdb_config_set(invocation->config, "db", past->database, NULL);
    askdb = askdb_open(invocation->config, invocation->cancel, error);
    if (askdb != NULL && past->database != NULL &&
        !g_str_equal(past->database, askdb_database_name(askdb))) {
        g_autofree char *note = g_strdup_printf("This was asked of %s, and now runs on %s.",
                                                past->database, askdb_database_name(askdb));

        print_note(note);
    }
    return askdb;
}

static gboolean
rerun(const Invocation *invocation, AskdbError **error)
{
    g_auto(Past) past = {0};
    g_autoptr(Askdb) askdb = NULL;
    g_autoptr(GString) json = g_string_new(NULL);

    if (!askdb_replay(invocation->config, invocation->operand, gather, &past, error))
        return FALSE;
    if (askdb_answer_query_count(past.answer) == 0) {
        *error = usage_error("Choose one of askdb's own traces, of a question that was answered.",
                             "that trace holds no rows to compare with");
        return FALSE;
    }
    askdb = open_for_rerun(invocation, &past, error);
    if (askdb != NULL && invocation->format == FORMAT_TABLE)
        view_show_question(askdb_answer_question(past.answer), past.time);
    for (size_t i = 0; askdb != NULL && i < askdb_answer_query_count(past.answer); i++) {
        if (!rerun_query(invocation, askdb, askdb_answer_query(past.answer, i), json, error))
            return FALSE;
    }
    if (askdb != NULL && invocation->format == FORMAT_JSON)
        write_json_line(g_strdup_printf("{\"reruns\":[%s],\"error\":null}", json->str));
    return askdb != NULL;
}

ExitStatus
command_replay(const Invocation *invocation)
{
    Invocation verbose = *invocation;
    View view = {&verbose, .is_past = TRUE};
    g_autoptr(AskdbError) error = NULL;

    verbose.is_verbose |= invocation->format == FORMAT_TABLE;
    if (invocation->wants_rerun
            ? rerun(invocation, &error)
            : askdb_replay(invocation->config, invocation->operand, view_show_event, &view, &error))
        return EXIT_ANSWERED;
    return report_failure(invocation, error);
}
