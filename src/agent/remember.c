/* remember.c: keep what later questions need to know of this one. */
#include "agent/run.h"
#include "base/text.h"

#define MAX_DIGEST_CHARACTERS 1500

char *
rules_stamp(const AskdbConfig *config, const char *database)
{
    static const Setting RULES[] = {
        SETTING_MODEL_SEES,   SETTING_HIDE_PRESET, SETTING_HIDE_COLUMNS,  SETTING_SHOW_COLUMNS,
        SETTING_ALLOW_TABLES, SETTING_DENY_TABLES, SETTING_ALLOW_SCHEMAS, SETTING_DENY_SCHEMAS};
    g_autoptr(GString) text = g_string_new(database);

    for (size_t i = 0; i < G_N_ELEMENTS(RULES); i++) {
        const char *value = config_text(config, RULES[i]);

        g_string_append_printf(text, "\n%s", value ? value : "");
    }
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, -1);
}

/* A run can end between a call and its result, and no provider takes such a history. */
static void
answer_open_calls(GPtrArray *turn)
{
    guint asker = turn->len - 1;
    const GPtrArray *calls;

    while (((const Message *)turn->pdata[asker])->role == ROLE_TOOL)
        asker--;
    calls = ((const Message *)turn->pdata[asker])->calls;
    for (guint i = turn->len - 1 - asker; i < calls->len; i++) {
        Message *result = message_new_tool_result(calls->pdata[i], "This call was not run.");

        result->is_failure = TRUE;
        g_ptr_array_add(turn, result);
    }
}

/* The messages end with what the user was told, whatever the model had written. */
static void
close_messages(const Run *run)
{
    const char *words = run_withholds_results(run) ? WITHHELD_ANSWER : run->answer->text->str;
    Message *last;

    answer_open_calls(run->turn);
    last = run->turn->pdata[run->turn->len - 1];
    /* In direct mode such a turn ends with the SQL, which is the reply to imitate. */
    if (run_withholds_results(run) && run->tools == NULL)
        return;
    if (last->role == ROLE_ASSISTANT)
        g_string_assign(last->text, words);
    else
        g_ptr_array_add(run->turn, message_new(ROLE_ASSISTANT, words));
}

static json_t *
write_memory(const Run *run)
{
    const AskdbAnswer *answer = run->answer;
    const gboolean is_withheld = run_withholds_results(run);
    g_autofree char *digest =
        run->digest && !is_withheld ? text_clip(run->digest, MAX_DIGEST_CHARACTERS) : NULL;
    json_t *statements = json_array();
    json_t *options = json_array();

    for (guint i = 0; i < answer->queries->len; i++)
        json_array_append_new(statements, json_string(askdb_query_sql(answer->queries->pdata[i])));
    for (guint i = 0; i < answer->options->len; i++)
        json_array_append_new(options, json_string(answer->options->pdata[i]));
    return json_pack("{ss ss ss ss* so ss* sO so ss* sb ss*}", "rules", run->askdb->rules,
                     "question", run->question, "status", answer_status_name(answer), "text",
                     is_withheld ? NULL : answer->text->str, "sql", statements, "digest", digest,
                     "meanings", run->meanings, "options", options, "asked_metric",
                     run->asked_metric, "is_follow_up", run->is_follow_up, "remarks",
                     run->remarks->len > 0 ? run->remarks->str : NULL);
}

void
run_remember(Run *run)
{
    const gboolean has_failed = run->answer->status == ASKDB_STATUS_FAILED;
    const gboolean has_messages = !has_failed && run->turn->len > 0;
    g_autoptr(json_t) memory = has_failed ? NULL : write_memory(run);
    g_autoptr(GError) cause = NULL;

    if (has_messages)
        close_messages(run);
    if (!conversation_add(run->conversation, run->askdb->database, run->answer, memory,
                          has_messages ? run->turn : NULL, &cause))
        warnings_add(run->answer->warnings, "not_stored", "This answer was not stored: %s. %s",
                     cause->message, error_hint(cause));
}
