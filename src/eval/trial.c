#include "eval/trial.h"

#include "base/text.h"
#include "eval/defog.h"
#include "eval/judge.h"
#include "eval/referee.h"

/* What is seen of a question on its way. */
typedef struct {
    const Caller *caller;
    char *first_sql;
    gboolean has_first_failed;
    gboolean is_exploring; /* in a tool that runs statements of its own, for sample rows */
    gint64 tool_calls;
} Watch;

static void
watch_event(const AskdbEvent *event, void *data)
{
    Watch *watch = data;

    if (event->kind == ASKDB_EVENT_TOOL_CALL) {
        watch->tool_calls++;
        watch->is_exploring = g_strcmp0(event->tool, "execute_sql") != 0;
    }
    if (event->kind == ASKDB_EVENT_STATEMENT && !watch->is_exploring && watch->first_sql == NULL) {
        watch->first_sql = g_strstrip(g_strdup(event->text));
        watch->has_first_failed = event->error != NULL;
    }
    if (event->kind == ASKDB_EVENT_NOTICE ||
        (event->kind == ASKDB_EVENT_PROGRESS && event->total > 0))
        event_send(watch->caller, event);
}

static gboolean
is_beyond_the_case(const GError *cause)
{
    return error_is(cause, ERROR_PROVIDER_AWAY) || error_is(cause, ERROR_CONNECTION) ||
           error_is(cause, ERROR_CANCELLED) || error_is(cause, ERROR_CONFIG) ||
           error_is(cause, ERROR_NOT_OFFERED) || error_is(cause, ERROR_NOT_SERVED);
}

/* Returns FALSE if @cause would spoil the next case too. */
static gboolean
leave_unmeasured(const Case *subject, const char *reason, const GError *cause, GError **error)
{
    case_conclude_with(subject, OUTCOME_UNMEASURED, reason, cause);
    if (is_beyond_the_case(cause))
        g_propagate_error(error, g_error_copy(cause));
    return !is_beyond_the_case(cause);
}

/* Concludes every case but one that rows decide. */
static gboolean
conclude_by_status(const Case *subject, const AskdbAnswer *answer)
{
    static const char *const FAILURES[] = {[ASKDB_STATUS_CLARIFY] = "asked a clarifying question",
                                           [ASKDB_STATUS_DECLINED] = "declined",
                                           [ASKDB_STATUS_FAILED] = "gave no answer"};
    const AskdbStatus wanted = subject->kind == CASE_CLARIFY   ? ASKDB_STATUS_CLARIFY
                               : subject->kind == CASE_DECLINE ? ASKDB_STATUS_DECLINED
                                                               : ASKDB_STATUS_ANSWERED;

    if (answer->status != wanted && answer->status != ASKDB_STATUS_ANSWERED)
        case_conclude(subject, OUTCOME_FAILED, FAILURES[answer->status]);
    else if (answer->status != wanted)
        case_conclude_wrong(subject, wanted == ASKDB_STATUS_CLARIFY
                                         ? "answered, where it should have asked"
                                         : "answered, where it should have declined");
    else if (subject->golds->len > 0 && answer->queries->len > 0)
        return FALSE;
    else if (subject->golds->len > 0)
        case_conclude(subject, OUTCOME_FAILED, "answered without a query");
    else if (subject->kind == CASE_METRIC &&
             json_is_false(json_object_get(subject->result, "cited")))
        case_conclude_wrong(subject, "did not cite the metric");
    else
        case_conclude(subject, OUTCOME_RIGHT, NULL);
    return TRUE;
}

static gboolean
passes_at_first(const Referee *referee, const Watch *watch)
{
    const json_t *result = referee->subject->result;
    g_autoptr(GError) cause = NULL;
    g_autofree char *reason = NULL;

    if (watch->has_first_failed)
        return FALSE;
    if (watch->first_sql == NULL || (g_str_equal(watch->first_sql, member_text(result, "sql")) &&
                                     g_str_equal(member_text(result, "status"), "answered")))
        return json_is_true(json_object_get(result, "passed"));
    return referee_compare(referee, watch->first_sql, NULL, &reason, &cause) == MATCH_YES;
}

/* The answer rests on its last query: those before it are steps, or were thought better of. */
static gboolean
score_answer(const Referee *referee, const AskdbAnswer *answer, GError **error)
{
    const Case *subject = referee->subject;
    const AskdbQuery *last;
    g_autoptr(GError) cause = NULL;
    g_autofree char *reason = NULL;

    if (conclude_by_status(subject, answer))
        return TRUE;
    last = answer->queries->pdata[answer->queries->len - 1];
    switch (referee_compare(referee, last->sql, last, &reason, &cause)) {
    case MATCH_UNKNOWN:
        return leave_unmeasured(subject, "the rows could not be compared", cause, error);
    case MATCH_NO:
        case_conclude_wrong(subject, reason);
        return TRUE;
    default:
        case_conclude(subject, OUTCOME_RIGHT, NULL);
        return TRUE;
    }
}

static void
add_afterthoughts(const Terms *terms, const Referee *referee, const AskdbAnswer *answer,
                  const Watch *watch)
{
    const Case *subject = referee->subject;
    const json_t *passed = json_object_get(subject->result, "passed");

    if (json_is_null(passed))
        return;
    if (subject->golds->len > 0)
        case_set(subject, "first_passed", json_boolean(passes_at_first(referee, watch)));
    if (json_is_false(passed) && referee_gold_is_forbidden(referee))
        case_set(subject, "reason",
                 json_sprintf("%s; the gold query reads a hidden column",
                              member_text(subject->result, "reason")));
    if (terms->judge != NULL && answer->status != ASKDB_STATUS_FAILED)
        case_set(subject, "judge", judge_rate(terms->judge, subject, answer, &terms->caller));
}

/* @gold_fault is set for a turn that is asked only since later ones build on it. */
static gboolean
ask(const Terms *terms, const Referee *referee, AskdbConversation *conversation,
    const GError *gold_fault, GError **error)
{
    const Case *subject = referee->subject;
    const gint64 start = g_get_monotonic_time();
    Watch watch = {&terms->caller};
    g_autoptr(AskdbAnswer) answer = askdb_ask(referee->site->askdb, conversation, subject->question,
                                              watch_event, &watch, terms->caller.cancel);
    g_autofree char *first_sql = watch.first_sql;

    case_set(subject, "latency_ms",
             json_integer((g_get_monotonic_time() - start) / G_TIME_SPAN_MILLISECOND));
    case_set(subject, "tool_calls", json_integer(watch.tool_calls));
    case_set(subject, "sql", json_string(first_sql));
    case_record_answer(subject, answer);
    if (is_beyond_the_case(answer->error.cause))
        return leave_unmeasured(subject, "the question was cut short", answer->error.cause, error);
    if (gold_fault != NULL)
        return TRUE;
    if (!score_answer(referee, answer, error))
        return FALSE;
    add_afterthoughts(terms, referee, answer, &watch);
    return TRUE;
}

/* SQL that was made elsewhere is run as it stands: with no check, warning or repair. */
static gboolean
score_prediction(const Referee *referee, GError **error)
{
    const Case *subject = referee->subject;
    const gboolean has_gold = subject->golds->len > 0;
    const char *sql = subject->prediction ? subject->prediction
                      : has_gold          ? subject->golds->pdata[0]
                                          : "";
    g_autoptr(GError) cause = NULL;
    g_autofree char *reason = NULL;
    Match match = MATCH_YES;

    case_set(subject, "sql", json_string(text_is_blank(sql) ? NULL : sql));
    if (has_gold && text_is_blank(sql)) {
        case_conclude(subject, OUTCOME_FAILED, "there is no statement");
        return TRUE;
    }
    if (has_gold)
        match = referee_compare(referee, sql, NULL, &reason, &cause);
    else if (subject->prediction != NULL && subject->kind != CASE_DECLINE)
        return leave_unmeasured(subject, "SQL alone cannot pass or fail this case", NULL, error);
    else if (!text_is_blank(sql) && !defog_is_apology(sql))
        match = MATCH_NO;
    if (is_beyond_the_case(cause) || error_is(cause, ERROR_BUDGET))
        return leave_unmeasured(subject, "the rows could not be compared", cause, error);
    if (match == MATCH_UNKNOWN)
        case_conclude_with(subject, OUTCOME_FAILED, "the statement failed", cause);
    else
        case_conclude(subject, match == MATCH_YES ? OUTCOME_RIGHT : OUTCOME_SILENTLY_WRONG,
                      reason ? reason : "answered, where it should have declined");
    return TRUE;
}

/* The gold runs first, so that no model is paid for a case that cannot be scored. */
static gboolean
run_turn(const Terms *terms, const Site *site, Case *subject, AskdbConversation *conversation,
         gboolean is_last, GError **error)
{
    g_auto(Referee) referee = {site, terms->scoring, subject, terms->caller.cancel};
    g_autoptr(GError) gold_fault = NULL;

    case_begin(subject);
    if (referee_run_golds(&referee, &gold_fault))
        return terms->asks_model ? ask(terms, &referee, conversation, NULL, error)
                                 : score_prediction(&referee, error);
    if (terms->asks_model && !is_last && !is_beyond_the_case(gold_fault) &&
        !ask(terms, &referee, conversation, gold_fault, error))
        return FALSE;
    return leave_unmeasured(subject, "the gold query failed", gold_fault, error);
}

gboolean
trial_run(const Terms *terms, Site *site, const Dialogue *dialogue, GError **error)
{
    const GPtrArray *turns = dialogue->turns;
    /* In memory alone: it leaves no history or trace, and knows no reading that the user chose. */
    g_autoptr(AskdbConversation) conversation = askdb_conversation_new(NULL);
    g_autoptr(GError) cause = NULL;
    const gboolean is_open = site_enter(site, terms->caller.cancel, &cause);

    for (guint i = 0; i < turns->len; i++) {
        if (cause == NULL)
            run_turn(terms, site, turns->pdata[i], conversation, i + 1 == turns->len, &cause);
        else
            case_skip(turns->pdata[i],
                      is_open ? "an earlier turn was cut short"
                              : "the database could not be opened",
                      cause);
    }
    site_leave(site);
    /* One missing database says nothing of the next. */
    return cause == NULL || (!is_open && error_is(cause, ERROR_CONFIG)) || fail_with(error, &cause);
}
