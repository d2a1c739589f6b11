/* direct_mode.c: ask for one statement, then for repairs, then for the prose.
 *
 * The mark for declining is named only once a reply holds no SQL: a small model that
 * is shown it from the start declines ordinary questions. */
#include "agent/coach.h"
#include "agent/contest.h"
#include "agent/intent.h"
#include "agent/prompts.h"
#include "agent/prose.h"
#include "base/text.h"
#include "sql/extract.h"

#define DECLINE_MARK "CANNOT:"

/* The model did not mend it, so it stands, with its warning. */
static gboolean
keep_doubted(Run *run, GError **error)
{
    const AskdbQuery *result = run->doubted->pdata[0];
    g_autofree char *observation = run_describe_result(run, result);

    g_clear_error(&run->setback);
    run_keep_doubted(run, run->doubted->len);
    g_ptr_array_set_size(run->turn, 0);
    run_tell_template(run, embedded_direct_question, NULL, NULL);
    g_ptr_array_add(run->turn, message_new(ROLE_ASSISTANT, result->sql));
    return run_write_prose(run, observation, error);
}

static void
ask_to_mend(Run *run, const char *observation)
{
    g_autofree char *text =
        g_strconcat(askdb_query_sql(run->doubted->pdata[0]), "\n", observation, NULL);

    g_ptr_array_set_size(run->turn, 0);
    run_tell_template(run, embedded_direct_doubt, "observation", text);
}

static gboolean
try_sql(Run *run, const char *sql, GError **error)
{
    const size_t earlier_successes = run->successes;
    g_autofree char *observation = run_serve_sql(run, sql, error);

    if (observation == NULL)
        return FALSE;
    if (run->seen_doubts > 0)
        return keep_doubted(run, error);
    if (run->doubted->len > 0) {
        ask_to_mend(run, observation);
        return TRUE;
    }
    if (run->successes > earlier_successes)
        return run_write_prose(run, observation, error);
    if (error_is(run->setback, ERROR_REFUSED_WRITE) && run_must_decline(run)) {
        run_decline(run, NULL);
        return TRUE;
    }
    /* A small model copies its own earlier reply, so the failure comes as a new request. */
    g_ptr_array_set_size(run->turn, 0);
    run_tell_template(run, embedded_direct_repair, "observation", observation);
    return run_begin_repair(run, error);
}

static gboolean
is_asking(const char *text)
{
    return g_str_has_suffix(text, "?") || g_str_has_suffix(text, "？");
}

static gboolean
take_words(Run *run, const char *text, Finish finish, GError **error)
{
    const gboolean is_marked = g_str_has_prefix(text, DECLINE_MARK);
    /* Asked twice, a model that still says no, or still asks, means it. */
    const gboolean insists = finish == FINISH_STOP && error_is(run->setback, ERROR_MODEL_SLIP);
    GError *cause = NULL;

    if (run_must_decline(run)) {
        run_decline(run, NULL);
        return TRUE;
    }
    if (is_marked || finish == FINISH_REFUSED || run->refused_write != NULL ||
        (insists && text_contains_any(text, (const char *[]){"cannot", "can't", NULL}))) {
        g_autofree char *reason =
            g_strstrip(g_strdup(text + (is_marked ? strlen(DECLINE_MARK) : 0)));

        run_decline(run, reason);
        return TRUE;
    }
    /* "How can I help?" after a greeting is no clarifying question. */
    if (run->takes_words && finish == FINISH_STOP && *text != '\0' && run->setback == NULL &&
        !(is_asking(text) && (is_asking(run->question) || question_stands_alone(run->question)))) {
        run_answer(run, text);
        return TRUE;
    }
    if ((insists && text_contains_any(text, (const char *[]){"?", "？", NULL})) ||
        (finish == FINISH_STOP && is_asking(text))) {
        run_clarify(run, text, NULL);
        return TRUE;
    }
    if (*text != '\0')
        event_send_text(run->caller, ASKDB_EVENT_THINKING, text);
    fail(&cause, ERROR_MODEL_SLIP, "Ask again, or use another model.", "%s",
         finish == FINISH_LENGTH ? "the model's reply hit its length limit"
                                 : "the model's reply holds no SQL");
    run_set_back(run, cause);
    if (run->fit != NULL && finish == FINISH_LENGTH)
        return run_try_candidate(run, NULL, error);
    run_tell_template(run, embedded_direct_no_sql, NULL, NULL);
    return run_begin_repair(run, error);
}

static gboolean
take_step(Run *run, GError **error)
{
    Finish finish = FINISH_NONE;
    const Message *reply = run_ask_model(run, PACE_SILENT, &finish, error);
    g_autofree char *sql = NULL;
    gboolean has_rival = FALSE;

    if (reply == NULL)
        return FALSE;
    g_ptr_array_set_size(reply->calls, 0);
    /* A statement that was cut short may still run, and be wrong. */
    if (finish == FINISH_STOP && !g_str_has_prefix(reply->text->str, DECLINE_MARK))
        sql = sql_extract(run->dialect, reply->text->str, &has_rival);
    if (has_rival)
        warnings_add(
            run->answer->warnings, "several_queries",
            "The model wrote more than one query. Check that the one which ran is what you meant.");
    if (run->contest != NULL && (sql != NULL || run_has_candidates(run)))
        return run_try_candidate(run, sql, error);
    if (sql == NULL && run->doubted->len > 0)
        return keep_doubted(run, error);
    return sql ? try_sql(run, sql, error) : take_words(run, reply->text->str, finish, error);
}

/* Words are offered as a reply only where nothing points at the data, for the same reason. */
static const char *
choose_request(const Run *run)
{
    if (question_is_about_schema(run->question))
        return embedded_direct_about_schema;
    if (run->metrics->len > 0 || run->is_follow_up || run->reply != NULL ||
        question_wants_data(run->question) || question_orders_change(run->question) ||
        question_names_schema(run->schema, run->question))
        return embedded_direct_question;
    return embedded_direct_unrelated;
}

gboolean
run_directly(Run *run, GError **error)
{
    const char *request = choose_request(run);
    const gboolean is_for_sql_alone = run_is_coached(run) && request == embedded_direct_question &&
                                      !question_orders_change(run->question);

    run->takes_words = request != embedded_direct_question;
    if (run_is_coached(run))
        run_start_coaching(run);
    if (run->fit != NULL || config_count(run->askdb->config, SETTING_VOTES) > 1)
        run->contest = contest_new();
    if (!run_write_system_prompt(
            run, is_for_sql_alone ? embedded_coached_system : embedded_direct_system, error))
        return FALSE;
    if (is_for_sql_alone)
        run_coach_first(run);
    else
        run_tell_template(run, request, NULL, NULL);
    while (!run->is_over) {
        if (!take_step(run, error))
            return FALSE;
    }
    return TRUE;
}
