#include "agent/coach.h"

#include "agent/prompts.h"
#include "agent/prose.h"
#include "base/text.h"
#include "catalog/words.h"
#include "checks/checks.h"

#define RECALLED_TURNS 3
/* The ways to put a question, in turn: its tables after the whole schema, its tables alone, and
 * the names of its columns after the whole schema. */
#define WORDINGS 3

gboolean
run_is_coached(const Run *run)
{
    const char *choice = config_text(run->askdb->config, SETTING_COACH);

    return run->tools == NULL && (choice ? g_str_equal(choice, "true") : run->model->is_small);
}

static void
append_earlier_turns(GString *text, const GPtrArray *turns)
{
    for (guint i = turns->len - MIN(turns->len, RECALLED_TURNS); i < turns->len; i++) {
        const json_t *memory = ((const Turn *)turns->pdata[i])->memory;
        const char *parts[] = {member_string(memory, "question"), memory_last_sql(memory),
                               member_string(memory, "digest")};

        for (size_t j = 0; j < G_N_ELEMENTS(parts); j++)
            g_string_append(text, parts[j] ? parts[j] : "");
    }
}

void
run_start_coaching(Run *run)
{
    g_autoptr(GString) context = g_string_new(run->notes->str);
    const char *const *rules = knowledge_rules(run->knowledge);

    append_earlier_turns(context, run->conversation->turns);
    for (const char *const *rule = rules; *rule != NULL; rule++)
        g_string_append(context, *rule);
    run->fit =
        fit_new(&(FitSubject){run->schema, run->dialect, run->question, context->str, run->values,
                              .is_whole = !run->is_follow_up && run->metrics->len == 0 &&
                                          run->reply == NULL && !has_unspaced(run->question),
                              .may_quote = run->sight > SIGHT_SCHEMA, .has_rules = *rules != NULL});
}

/* What the system prompt of any other model holds. */
static void
append_time_notes(GString *text, const Run *run)
{
    g_autofree char *today = describe_today();

    if (run->fit != NULL && (fit_concerns_time(run->fit) || has_unspaced(run->question)))
        g_string_append_printf(text, "Today is %s. %s\n", today, run->dialect->idioms);
}

static void
ask(Run *run, guint tries, const char *template, const char *observation, const char *advice)
{
    const gboolean can_narrow = run->fit != NULL && fit_has_tables(run->fit);
    const gboolean names_columns = tries == (can_narrow ? 2 : 1);
    g_autofree char *links = run->fit ? fit_describe_links(run->fit, !names_columns) : NULL;
    g_autoptr(GString) notes = g_string_new(links);
    const gboolean has_hints = !text_is_empty(links) || !text_is_empty(advice);
    g_autofree char *request = NULL;
    g_autofree char *text = NULL;

    append_time_notes(g_string_append(notes, run->notes->str), run);
    request = run_fill_request(run, template, notes->str, "observation", observation);
    text = g_strconcat(request, *advice != '\0' ? "\n" : "", advice, NULL);
    g_ptr_array_set_size(run->turn, 0);
    run_tell_model(run, text);
    run->omits_schema = can_narrow && tries % 2 == 1;
    /* A request that differs from the earlier ones needs no sampling to get another reply. */
    run->is_repeating = tries >= (can_narrow ? WORDINGS : has_hints ? 2 : 1);
}

void
run_coach_first(Run *run)
{
    ask(run, 0, embedded_direct_question, "", "");
}

void
run_coach_again(Run *run, guint tries, const AskdbQuery *doubted, const GArray *misfits)
{
    g_autoptr(GString) advice = g_string_new(NULL);

    for (guint i = 0; misfits != NULL && i < misfits->len; i++)
        add_sentence(advice, "\n", g_array_index(misfits, Misfit, i).advice);
    for (size_t i = 0; askdb_query_warning_code(doubted, i) != NULL; i++) {
        const char *code = askdb_query_warning_code(doubted, i);

        if (g_str_equal(code, "unknown_value") && run->sight == SIGHT_RESULTS)
            add_sentence(advice, "\n", askdb_query_warning_message(doubted, i));
        else if (check_is_fault(code) && run->fit == NULL)
            add_sentence(advice, "\n", check_advice(code));
    }
    ask(run, tries, embedded_direct_question, "", advice->str);
}

void
run_coach_after_failure(Run *run, guint tries, const char *observation)
{
    const char *name = NULL;
    const gboolean is_misuse = error_fault(run->setback, &name) == FAULT_AGGREGATE;

    /* A refusal or a limit must be explained. A slip that is shown is only made again. */
    if (observation != NULL && (run->fit == NULL || !error_is(run->setback, ERROR_QUERY)))
        ask(run, tries, embedded_direct_repair, observation, "");
    else
        ask(run, tries, embedded_direct_question, "",
            is_misuse ? "Use GROUP BY before HAVING COUNT(*) or ORDER BY COUNT(*)." : "");
}
