/* doubts.c: give the model one chance to replace a result that a check doubts, or that cannot make
 * the report which was asked for.
 *
 * Such a result is among the answer's queries, but is not shown until it is known to stay. */
#include "agent/intent.h"
#include "agent/run.h"
#include "catalog/words.h"
#include "checks/checks.h"
#include "report/sufficiency.h"
#include "sql/lexer.h"

/* The share of a statement's names that its repair keeps. */
#define MIN_LIKENESS 0.5

static GHashTable *
collect(const Run *run, const char *sql, gboolean wants_strings)
{
    GHashTable *found = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

    for (Token token = lex_code(run->dialect, sql); token.kind != TOKEN_END;
         token = lex_code(run->dialect, token.end)) {
        if (wants_strings ? token.kind == TOKEN_STRING : token_is_name(token)) {
            char *text = token_name(token);

            g_hash_table_insert(found, words_fold(text), text);
        }
    }
    return found;
}

/* The names, or the strings, that @sql has and @other lacks. */
static GPtrArray *
lacking_in(const Run *run, const char *sql, const char *other, gboolean wants_strings, guint *count)
{
    g_autoptr(GHashTable) own = collect(run, sql, wants_strings);
    g_autoptr(GHashTable) others = collect(run, other, wants_strings);
    GPtrArray *lacking = g_ptr_array_new_with_free_func(g_free);
    GHashTableIter iterator;
    void *key;
    void *text;

    for (g_hash_table_iter_init(&iterator, own); g_hash_table_iter_next(&iterator, &key, &text);) {
        if (!g_hash_table_contains(others, key))
            g_ptr_array_add(lacking, g_strdup(text));
    }
    if (count != NULL)
        *count = g_hash_table_size(own);
    return lacking;
}

static ReportType
report_type(const Run *run)
{
    return report_type_of(run->question, run->answer->declared_report, run->answer->queries);
}

static gboolean
question_names_any(const Run *run, const GPtrArray *values)
{
    g_autofree char *question = words_fold(run->question);

    for (guint i = 0; i < values->len; i++) {
        g_autofree char *value = words_fold(values->pdata[i]);

        if (strlen(value) > 1 && strstr(question, value) != NULL)
            return TRUE;
    }
    return FALSE;
}

/* The same statement for another value of the question is the other side of a comparison. */
static gboolean
is_other_side(const Run *run, const AskdbQuery *doubted, const AskdbQuery *result)
{
    g_autoptr(GPtrArray) lost = lacking_in(run, doubted->sql, result->sql, TRUE, NULL);
    g_autoptr(GPtrArray) gained = lacking_in(run, result->sql, doubted->sql, TRUE, NULL);

    return run->tools != NULL && report_type(run) == REPORT_COMPARISON &&
           question_names_any(run, lost) && question_names_any(run, gained);
}

/* The doubted result that @result is meant to replace, or NULL if it is a further step. */
static AskdbQuery *
find_replaced(const Run *run, const AskdbQuery *result)
{
    AskdbQuery *best = NULL;
    double best_likeness = run->tools ? MIN_LIKENESS : 0;

    for (guint i = 0; i < run->seen_doubts; i++) {
        AskdbQuery *doubted = run->doubted->pdata[i];
        guint names;
        g_autoptr(GPtrArray) lost = lacking_in(run, doubted->sql, result->sql, FALSE, &names);
        const double likeness = 1 - (double)lost->len / MAX(names, 1);

        if (likeness >= best_likeness && !is_other_side(run, doubted, result)) {
            best = doubted;
            best_likeness = likeness;
        }
    }
    return best;
}

static gboolean
has_warning(const AskdbQuery *result, const char *code)
{
    for (size_t i = 0; askdb_query_warning_code(result, i) != NULL; i++) {
        if (g_str_equal(askdb_query_warning_code(result, i), code))
            return TRUE;
    }
    return FALSE;
}

/* A value that no row holds may be respelt, which the user is told, but not dropped. */
static gboolean
keeps_filters(const Run *run, const AskdbQuery *doubted, const AskdbQuery *repair)
{
    g_autoptr(GPtrArray) lost = lacking_in(run, doubted->sql, repair->sql, TRUE, NULL);
    g_autoptr(GPtrArray) gained = lacking_in(run, repair->sql, doubted->sql, TRUE, NULL);
    g_autofree char *old = NULL;
    g_autofree char *new = NULL;

    if (!has_warning(doubted, "unknown_value") || lost->len == 0)
        return TRUE;
    if (gained->len == 0)
        return FALSE;
    g_ptr_array_add(lost, NULL);
    g_ptr_array_add(gained, NULL);
    old = g_strjoinv("', '", (char **)lost->pdata);
    new = g_strjoinv("', '", (char **)gained->pdata);
    g_ptr_array_add(run->answer->assumptions,
                    g_strdup_printf(question_is_chinese(run->question)
                                        ? "数据中没有 '%s'，已改用 '%s'。"
                                        : "No row holds '%s', so '%s' was used instead.",
                                    old, new));
    return TRUE;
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
    const ReportType type = report_type(run);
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
    AskdbQuery *doubted = find_replaced(run, result);
    const gboolean may_doubt = !run->answer->is_verified;
    const gboolean may_repair =
        doubted == NULL && config_count(run->askdb->config, SETTING_MAX_REPAIRS) > 0;

    if (doubted != NULL && !keeps_filters(run, doubted, result)) {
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
    g_autofree char *gap = report_find_gap(report_type(run), run->question, run->answer->queries);

    if (gap != NULL)
        warnings_add(run->answer->warnings, "not_enough_data", "%s", gap);
}
