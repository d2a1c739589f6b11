/* verified.c: answer from a verified query, with no model; and save an answer as one. */
#include "agent/run.h"
#include "base/text.h"

gboolean
run_try_verified(Run *run, GError **error)
{
    const VerifiedQuery *verified = knowledge_find_verified(run->knowledge, run->question);
    g_autofree char *observation = NULL;
    g_autofree char *sql = NULL;

    if (verified == NULL)
        return TRUE;
    sql = g_strstrip(g_strdup(verified->sql));
    run->answer->is_verified = TRUE;
    observation = run_serve_sql(run, sql, error);
    /* Not if the user edited it, when asked to approve it. */
    run->answer->is_verified = run->answer->queries->len > 0 &&
                               g_str_equal(askdb_query_sql(run->answer->queries->pdata[0]), sql);
    if (observation == NULL)
        return FALSE;
    if (run->setback == NULL) {
        run_answer(run, NULL);
        return TRUE;
    }
    warnings_add(
        run->answer->warnings, "verified_failed",
        "The verified query for this question no longer runs (%s), so the model was asked. "
        "\"askdb check\" tests them all.",
        run->setback->message);
    g_clear_error(&run->setback);
    g_clear_error(&run->refused_write);
    return TRUE;
}

char *
agent_verify(const Askdb *askdb, const json_t *memory, const char *question, GError **error)
{
    const size_t statements = json_array_size(json_object_get(memory, "sql"));

    if (statements == 0 || g_strcmp0(member_string(memory, "status"), "answered") != 0)
        fail(error, ERROR_CONFIG, "Ask a question first.",
             "there is no answer with a query to save");
    else if (statements > 1)
        fail(error, ERROR_CONFIG, "Write one statement for it under verified_queries.",
             "the last answer rests on %zu queries", statements);
    else if (text_is_blank(question) && (json_is_true(json_object_get(memory, "is_follow_up")) ||
                                         member_string(memory, "remarks") != NULL))
        fail(error, ERROR_CONFIG, "Give the whole question with it.",
             "the last question depends on the one before it");
    else
        return g_strdup(knowledge_save_verified(
            executor_knowledge(askdb->executor),
            text_is_blank(question) ? member_string(memory, "question") : question,
            memory_last_sql(memory), error));
    return NULL;
}

char *
askdb_verify_last(Askdb *askdb, AskdbConversation *conversation, const char *question,
                  AskdbError **error)
{
    g_autofree char *valid = g_strstrip(g_utf8_make_valid(question ? question : "", -1));
    g_autoptr(GError) cause = NULL;
    gboolean has_dropped;
    char *path = NULL;

    if (conversation->has_just_failed)
        fail(&cause, ERROR_CONFIG, "Ask it again first.", "the last question failed");
    else if (conversation_sync(conversation, askdb->rules, &has_dropped, &cause))
        path = agent_verify(askdb, conversation_last_memory(conversation), valid, &cause);
    if (path == NULL)
        error_export(cause, error);
    return path;
}
