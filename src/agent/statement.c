/* statement.c: run a statement of the model's, and word its result for the model. */
#include "agent/run.h"
#include "base/text.h"
#include "report/digest.h"

static char *
describe_result(Run *run, const AskdbQuery *result)
{
    g_autofree char *digest = run_withholds_results(run)
                                  ? g_strdup("It ran, and the user has the result.")
                                  : digest_result(result, run_observation_bytes(run));
    GString *text = g_string_new(digest);

    g_free(run->digest);
    run->digest = g_steal_pointer(&digest);
    /* Without their names, which no prompt holds. */
    if (g_strcmp0(askdb_query_warning_code(result, 0), "hidden_column") == 0)
        g_string_append(text, "\nHidden columns were left out.");
    if (run->tools != NULL && !budget_allow_query(&run->budget, NULL))
        g_string_append(text, "\n\nNo more queries can be run. Answer now.");
    return g_string_free(text, FALSE);
}

char *
run_execute_sql(Run *run, const json_t *arguments, char **edit, GError **error)
{
    const char *proposed = member_string(arguments, "sql");
    g_autofree char *sql =
        budget_allow_query(&run->budget, error) ? run_get_approval(run, proposed, error) : NULL;
    AskdbQuery *result;

    if (sql == NULL)
        return NULL;
    *edit = g_str_equal(sql, proposed) ? NULL : text_clip(sql, MAX_QUOTED_CHARACTERS);
    event_send_progress(run->caller, "Running the query", 0, 0);
    result = executor_run(run->askdb->executor, sql, run->caller->cancel, error);
    if (result == NULL)
        return NULL;
    budget_count_result(&run->budget);
    g_ptr_array_add(run->answer->queries, result);
    if (result->truncation != NULL)
        warnings_add(run->answer->warnings, "truncated", "%s", result->truncation);
    event_send(run->caller, &(AskdbEvent){ASKDB_EVENT_ROWS, result->sql, .query = result});
    return describe_result(run, result);
}
