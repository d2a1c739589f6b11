/* statement.c: run a statement of the model's, check it, and word its result for the model. */
#include "agent/contest.h"
#include "base/text.h"
#include "checks/checks.h"
#include "report/digest.h"

#define MAX_INTENT_CHARACTERS 200

static void
append_warnings(GString *text, const Run *run, const AskdbQuery *result)
{
    for (size_t i = 0; askdb_query_warning_code(result, i) != NULL; i++) {
        const char *code = askdb_query_warning_code(result, i);

        /* Without their names, which no prompt holds. */
        if (g_str_equal(code, "hidden_column"))
            g_string_append(text, "\nHidden columns were left out.");
        else if (run->sight == SIGHT_RESULTS && !g_str_equal(code, "checks_skipped"))
            g_string_append_printf(text, "\nWarning (%s): %s", code,
                                   askdb_query_warning_message(result, i));
    }
}

char *
run_describe_result(Run *run, const AskdbQuery *result)
{
    GString *text = g_string_new(NULL);

    g_free(run->digest);
    run->digest = run_withholds_results(run) ? g_strdup("It ran.")
                                             : digest_result(result, run_observation_bytes(run));
    append_warnings(g_string_append(text, run->digest), run, result);
    return g_string_free(text, FALSE);
}

void
run_report_statement(const Run *run, const char *sql, GError *failure)
{
    event_send(run->caller, &(AskdbEvent){ASKDB_EVENT_STATEMENT, sql,
                                          .error = failure ? &(AskdbError){failure} : NULL});
}

static AskdbQuery *
execute(Run *run, const char *sql, const json_t *arguments, GError **error)
{
    const char *intent = member_string(arguments, "intent");
    AskdbQuery *result;

    event_send(run->caller,
               &(AskdbEvent){ASKDB_EVENT_PROGRESS, "Running the query", .next_sql = sql});
    result = checks_run_statement(run->askdb->executor, run->askdb->config, sql,
                                  run->caller->cancel, error);
    run_report_statement(run, sql, result ? NULL : *error);
    if (result == NULL)
        return NULL;
    result->intent = text_is_blank(intent) ? NULL : text_clip_line(intent, MAX_INTENT_CHARACTERS);
    if (run->answer->declared_report == NULL)
        run->answer->declared_report = g_strdup(member_string(arguments, "report"));
    return result;
}

/* @edit gets what the user ran instead, if anything. */
static AskdbQuery *
execute_approved(Run *run, const char *proposed, const json_t *arguments, char **edit,
                 GError **error)
{
    g_autofree char *sql = run_get_approval(run, proposed, error);

    if (sql == NULL)
        return NULL;
    *edit = g_str_equal(sql, proposed) ? NULL : text_clip(sql, MAX_QUOTED_CHARACTERS);
    return execute(run, sql, arguments, error);
}

/* If the correction is wrong too, the model hears of its own mistake. */
static AskdbQuery *
execute_mended(Run *run, const Mending *mending, const json_t *arguments, char **edit,
               GError **error)
{
    g_autoptr(GError) cause = NULL;
    AskdbQuery *result = execute_approved(run, mending->sql, arguments, edit, &cause);

    if (result != NULL || *edit != NULL || !error_is(cause, ERROR_QUERY)) {
        g_clear_error(error);
        *error = g_steal_pointer(&cause);
    }
    return result;
}

char *
run_execute_sql(Run *run, const json_t *arguments, char **edit, GError **error)
{
    const char *proposed = member_string(arguments, "sql");
    g_autoptr(GString) advice = g_string_new(NULL);
    g_autoptr(Mending) mending = NULL;
    g_autofree char *description = NULL;
    AskdbQuery *result;

    /* A repair takes the place of a result, so the budget of results does not stop it. */
    if (run->seen_doubts == 0 && !budget_allow_query(&run->budget, error))
        return NULL;
    result = execute_approved(run, proposed, arguments, edit, error);
    mending = result == NULL && *edit == NULL ? run_mend(run, proposed, *error) : NULL;
    if (mending != NULL)
        result = execute_mended(run, mending, arguments, edit, error);
    if (result == NULL)
        return NULL;
    /* A result that was freed may have had this address. */
    g_hash_table_remove(run->corrections, result);
    if (mending != NULL && *edit == NULL)
        run_note_mending(run, result, mending);
    if (run->contest != NULL)
        run_add_candidate(run, result, *edit != NULL);
    else if (!run_take_result(run, result, advice, error))
        return NULL;
    description = run_describe_result(run, result);
    if (run->tools != NULL && run->doubted->len == 0 && !budget_allow_query(&run->budget, NULL))
        g_string_assign(advice, "\n\nNo more queries can be run. Answer now.");
    if (mending == NULL || *edit != NULL || run->tools == NULL)
        return g_strconcat(description, advice->str, NULL);
    return g_strconcat("Your SQL failed, and was corrected from the schema. It ran as:\n",
                       mending->sql, "\n", description, advice->str, NULL);
}
