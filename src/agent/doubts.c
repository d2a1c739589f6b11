/* doubts.c: give the model one chance to replace a result that a check doubts, or that cannot make
 * the report which was asked for.
 *
 * Such a result is among the answer's queries, but is not shown until it is known to stay. */
#include "agent/run.h"
#include "checks/checks.h"

ReportType
run_report_type(const Run *run)
{
    return report_type_of(run->question, run->answer->declared_report, run->answer->queries);
}

static void
show(const Run *run, const AskdbQuery *result)
{
    if (result->truncation != NULL)
        warnings_add(run->answer->warnings, "truncated", "%s", result->truncation);
    event_send(run->caller, &(AskdbEvent){ASKDB_EVENT_ROWS, result->sql, .query = result});
}

static void
doubt(Run *run, AskdbQuery *result, const char *reason)
{
    g_ptr_array_add(run->doubted, result);
    event_send(run->caller, &(AskdbEvent){ASKDB_EVENT_RETRY, reason, .attempt = 1});
}

static gboolean
doubt_faults(Run *run, AskdbQuery *result, GString *advice)
{
    const char *first = NULL;

    for (size_t i = 0; askdb_query_warning_code(result, i) != NULL; i++) {
        const char *code = askdb_query_warning_code(result, i);

        if (check_is_fault(code) && strstr(advice->str, check_advice(code)) == NULL) {
            first = first ? first : askdb_query_warning_message(result, i);
            g_string_append_printf(advice, "\n%s", check_advice(code));
        }
    }
    if (first != NULL)
        doubt(run, result, first);
    return first != NULL;
}

/* The other side of a comparison can come from one more query, so its first side stays. */
static gboolean
doubt_sufficiency(Run *run, AskdbQuery *result, GString *advice)
{
    const ReportType type = run_report_type(run);
    g_autofree char *gap = report_find_gap(type, run->question, run->answer->queries);
    const gboolean can_add = type == REPORT_COMPARISON && run->tools != NULL;

    if (gap == NULL || run->sight < SIGHT_RESULTS || !budget_allow_refinement(&run->budget))
        return FALSE;
    g_string_append_printf(advice, "\nThis is not enough for the question. %s", gap);
    if (!can_add)
        doubt(run, result, gap);
    return !can_add;
}

static void
replace(Run *run, AskdbQuery *doubted, AskdbQuery *repair)
{
    guint place = 0;

    g_ptr_array_remove(run->doubted, doubted);
    run->seen_doubts--;
    g_ptr_array_find(run->answer->queries, doubted, &place);
    g_ptr_array_add(run->replaced, doubted);
    run->answer->queries->pdata[place] = repair;
    if (repair->intent == NULL)
        repair->intent = g_strdup(doubted->intent);
}

gboolean
run_take_result(Run *run, AskdbQuery *result, GString *advice, GError **error)
{
    AskdbQuery *doubted = run_find_replaced(run, result);
    const gboolean may_doubt = !run->answer->is_verified;
    const gboolean may_repair =
        doubted == NULL && config_count(run->askdb->config, SETTING_MAX_REPAIRS) > 0;

    if (doubted != NULL && !run_keeps_filters(run, doubted, result)) {
        askdb_query_free(result);
        return fail(error, ERROR_QUERY, "Keep the filter, and say that no row has that value.",
                    "this drops a filter, so it answers another question");
    }
    if (doubted == NULL && !budget_allow_query(&run->budget, error)) {
        askdb_query_free(result);
        return FALSE;
    }
    if (doubted != NULL) {
        replace(run, doubted, result);
    } else {
        run_keep_doubted(run, run->seen_doubts);
        budget_count_result(&run->budget);
        g_ptr_array_add(run->answer->queries, result);
    }
    if (may_doubt && ((may_repair && doubt_faults(run, result, advice)) ||
                      doubt_sufficiency(run, result, advice)))
        g_string_append(advice, run->tools
                                    ? "\nSend one corrected query, or answer if this one is right."
                                    : "");
    else
        show(run, result);
    return TRUE;
}

void
run_keep_result(Run *run, AskdbQuery *result)
{
    g_ptr_array_add(run->answer->queries, result);
    show(run, result);
}

void
run_keep_doubted(Run *run, guint count)
{
    for (guint i = 0; i < count; i++)
        show(run, run->doubted->pdata[i]);
    g_ptr_array_remove_range(run->doubted, 0, count);
    run->seen_doubts -= MIN(count, run->seen_doubts);
}

void
run_state_gap(const Run *run)
{
    g_autofree char *gap =
        report_find_gap(run_report_type(run), run->question, run->answer->queries);

    if (gap != NULL)
        warnings_add(run->answer->warnings, "not_enough_data", "%s", gap);
}

gboolean
run_has_standing_doubt(const Run *run)
{
    for (guint i = 0; !run->answer->is_verified && i < run->answer->queries->len; i++) {
        const AskdbQuery *result = run->answer->queries->pdata[i];

        for (size_t j = 0; askdb_query_warning_code(result, j) != NULL; j++) {
            if (check_is_fault(askdb_query_warning_code(result, j)))
                return TRUE;
        }
    }
    return FALSE;
}
