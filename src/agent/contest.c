#include "agent/contest.h"

#include "agent/coach.h"
#include "agent/prose.h"
#include "checks/checks.h"
#include "record/changes.h"

#define MAX_DOUBTED_TRIES 4

/* How much each sign counts against a candidate. */
enum {
    DOUBT_OF_CORRECTION = 1,
    DOUBT_OF_FAINT_MISFIT = 2,
    DOUBT_OF_EMPTINESS = 3,
    DOUBT_OF_FAULT = 4,
    DOUBT_WORTH_A_TRY = 2,
};

typedef struct {
    AskdbQuery *result;
    GArray *misfits; /* or NULL */
    char *proposed;  /* as the model wrote it */
    char *request;
    gboolean omits_schema; /* its request */
    gboolean is_edited;
    guint doubt;
    guint votes; /* the replies that gave its rows */
} Candidate;

struct Contest {
    GPtrArray *candidates;
    guint tries;
};

static void
candidate_free(void *item)
{
    Candidate *candidate = item;

    askdb_query_free(candidate->result);
    g_clear_pointer(&candidate->misfits, g_array_unref);
    g_free(candidate->proposed);
    g_free(candidate->request);
    g_free(candidate);
}

Contest *
contest_new(void)
{
    Contest *contest = g_new0(Contest, 1);

    contest->candidates = g_ptr_array_new_with_free_func(candidate_free);
    return contest;
}

void
contest_free(Contest *contest)
{
    g_ptr_array_unref(contest->candidates);
    g_free(contest);
}

gboolean
run_has_candidates(const Run *run)
{
    return run->contest != NULL && run->contest->candidates->len > 0;
}

static guint
weigh(const Run *run, const Candidate *candidate)
{
    const AskdbQuery *result = candidate->result;
    guint doubt = g_hash_table_contains(run->corrections, result) ? DOUBT_OF_CORRECTION : 0;

    for (size_t i = 0; askdb_query_warning_code(result, i) != NULL; i++) {
        const char *code = askdb_query_warning_code(result, i);

        doubt += check_is_fault(code)                ? DOUBT_OF_FAULT
                 : g_str_equal(code, "empty_result") ? DOUBT_OF_EMPTINESS
                                                     : 0;
    }
    for (guint i = 0; candidate->misfits != NULL && i < candidate->misfits->len; i++)
        doubt += g_array_index(candidate->misfits, Misfit, i).finding ? DOUBT_OF_FAULT
                                                                      : DOUBT_OF_FAINT_MISFIT;
    return doubt;
}

void
run_add_candidate(Run *run, AskdbQuery *result, gboolean is_edited)
{
    Candidate *candidate = g_new0(Candidate, 1);

    candidate->result = result;
    candidate->is_edited = is_edited;
    candidate->misfits = run->fit && !is_edited ? fit_check(run->fit, result->sql) : NULL;
    candidate->doubt = is_edited ? 0 : weigh(run, candidate);
    if (is_edited)
        g_ptr_array_set_size(run->contest->candidates, 0);
    g_ptr_array_add(run->contest->candidates, candidate);
}

/* Empty results agree without saying anything. */
static void
count_vote(const Contest *contest, Candidate *voter)
{
    const guint before = voter->votes;

    voter->votes++;
    for (guint i = 0; i < contest->candidates->len; i++) {
        Candidate *other = contest->candidates->pdata[i];

        if (other == voter || result_is_empty(voter->result) ||
            !results_have_same_rows(other->result, voter->result))
            continue;
        other->votes++;
        voter->votes = before == 0 ? other->votes : voter->votes;
    }
}

static Candidate *
find_proposed(const Contest *contest, const char *sql)
{
    for (guint i = 0; i < contest->candidates->len; i++) {
        Candidate *candidate = contest->candidates->pdata[i];

        if (g_strcmp0(candidate->proposed, sql) == 0)
            return candidate;
    }
    return NULL;
}

/* Sets @observation if the statement failed. */
static gboolean
enter(Run *run, const char *sql, char **observation, GError **error)
{
    Contest *contest = run->contest;
    g_autoptr(Mending) shaped = mending_new(sql);
    Candidate *candidate;

    if (run->fit != NULL)
        fit_shape(run->fit, shaped);
    candidate = find_proposed(contest, shaped->sql);

    if (candidate == NULL) {
        const size_t earlier_successes = run->successes;
        g_autofree char *outcome = run_serve_sql(run, shaped->sql, error);

        if (outcome == NULL)
            return FALSE;
        if (run->successes == earlier_successes) {
            *observation = g_steal_pointer(&outcome);
            return TRUE;
        }
        candidate = contest->candidates->pdata[contest->candidates->len - 1];
        if (!candidate->is_edited)
            run_note_mending(run, candidate->result, shaped);
        candidate->proposed = g_strdup(shaped->sql);
        candidate->omits_schema = run->omits_schema;
        candidate->request = g_strdup(((const Message *)run->turn->pdata[0])->text->str);
    }
    count_vote(contest, candidate);
    return TRUE;
}

/* The least in doubt; of those, the one with the most votes; of those, the first. */
static Candidate *
find_best(const Run *run)
{
    const GPtrArray *candidates = run->contest->candidates;
    Candidate *best = candidates->pdata[0];

    for (guint i = 1; i < candidates->len; i++) {
        Candidate *candidate = candidates->pdata[i];
        const int gain =
            (int)(best->doubt / DOUBT_WORTH_A_TRY) - (int)(candidate->doubt / DOUBT_WORTH_A_TRY);

        if (gain > 0 ||
            (gain == 0 && (candidate->votes > best->votes ||
                           (candidate->votes == best->votes && candidate->doubt < best->doubt))))
            best = candidate;
    }
    return best;
}

static gboolean
wants_another(const Run *run)
{
    const AskdbConfig *config = run->askdb->config;
    const guint tries = run->contest->tries;
    const size_t allowed = 1 + config_count(config, SETTING_MAX_REPAIRS);

    /* The user's own edit is not put to a vote. */
    if (((const Candidate *)run->contest->candidates->pdata[0])->is_edited)
        return FALSE;
    if (tries < config_count(config, SETTING_VOTES))
        return TRUE;
    return tries < MIN(allowed, MAX_DOUBTED_TRIES) && find_best(run)->doubt >= DOUBT_WORTH_A_TRY;
}

static void
warn_of_misfits(const Run *run, const Candidate *best)
{
    for (guint i = 0; best->misfits != NULL && i < best->misfits->len; i++) {
        const char *finding = g_array_index(best->misfits, Misfit, i).finding;

        if (finding != NULL)
            warnings_add(run->answer->warnings, WARNING_MISFIT, "%s", finding);
    }
    if (config_count(run->askdb->config, SETTING_VOTES) > 1 && best->votes == 1 &&
        run->contest->candidates->len > 1)
        warnings_add(run->answer->warnings, WARNING_MISFIT,
                     "The model wrote %u queries, and no other gave these rows.",
                     run->contest->candidates->len);
}

static gboolean
settle(Run *run, GError **error)
{
    Candidate *first = run->contest->candidates->pdata[0];
    Candidate *best = find_best(run);
    g_autofree char *observation = NULL;

    if (best != first && run_asks_for_lost_value(run, first->result, best->result) &&
        !run_keeps_filters(run, first->result, best->result))
        best = first;
    g_clear_error(&run->setback);
    warn_of_misfits(run, best);
    observation = run_describe_result(run, best->result);
    g_ptr_array_set_size(run->turn, 0);
    run_tell_model(run, best->request);
    run->omits_schema = best->omits_schema;
    g_ptr_array_add(run->turn, message_new(ROLE_ASSISTANT, best->result->sql));
    run_keep_result(run, g_steal_pointer(&best->result));
    return run_write_prose(run, observation, error);
}

static const char *
first_reason(const Candidate *candidate)
{
    for (guint i = 0; candidate->misfits != NULL && i < candidate->misfits->len; i++) {
        if (g_array_index(candidate->misfits, Misfit, i).finding != NULL)
            return g_array_index(candidate->misfits, Misfit, i).finding;
    }
    if (candidate->doubt < DOUBT_WORTH_A_TRY)
        return "Asking again, to compare the rows.";
    return askdb_query_warning_code(candidate->result, 0)
               ? askdb_query_warning_message(candidate->result, 0)
               : "The query may not fit the question.";
}

static void
ask_again(Run *run)
{
    const Candidate *best = find_best(run);

    event_send(run->caller, &(AskdbEvent){ASKDB_EVENT_RETRY, first_reason(best),
                                          .attempt = run->contest->tries});
    run_coach_again(run, run->contest->tries, best->result, best->misfits);
}

gboolean
run_try_candidate(Run *run, const char *sql, GError **error)
{
    g_autofree char *observation = NULL;
    g_autoptr(GError) cause = NULL;

    run->contest->tries++;
    if (sql != NULL && !enter(run, sql, &observation, &cause)) {
        const gboolean is_stuck = error_is(cause, ERROR_BUDGET) || error_is(cause, ERROR_REPEATED);

        return is_stuck && run_has_candidates(run) ? settle(run, error) : fail_with(error, &cause);
    }
    if (run_has_candidates(run)) {
        if (!wants_another(run))
            return settle(run, error);
        ask_again(run);
    } else if (error_is(run->setback, ERROR_REFUSED_WRITE) && run_must_decline(run)) {
        run_decline(run, NULL);
    } else {
        run_coach_after_failure(run, run->contest->tries, observation);
        return run_begin_repair(run, error);
    }
    return TRUE;
}
