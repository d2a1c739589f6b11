#include "eval/runner.h"

#include "base/cancel.h"

#define MAX_OUTAGES_IN_A_ROW 5

typedef struct {
    const Schedule *schedule;
    Terms terms;
    GPtrArray *queue; /* of Dialogue */

    pthread_mutex_t lock; /* over the rest, and the observer */
    guint next;
    guint outages;
    EvalTally tally;
    Progress *progress;
    GHashTable *notices; /* that were given */
    GError *stop;
} Runner;

static void
pass_on_event(const AskdbEvent *event, void *data)
{
    Runner *runner = data;
    const EvalObserver *observer = runner->schedule->observer;

    pthread_mutex_lock(&runner->lock);
    if ((event->kind == ASKDB_EVENT_PROGRESS && event->total > 0) ||
        (event->kind == ASKDB_EVENT_NOTICE &&
         g_hash_table_add(runner->notices, g_strdup(event->text))))
        observer->on_event(event, observer->data);
    pthread_mutex_unlock(&runner->lock);
}

static void
count(EvalTally *tally, const Case *subject)
{
    tally->done++;
    tally->right += json_is_true(json_object_get(subject->result, "passed"));
}

static gboolean
has_measured(const Dialogue *dialogue)
{
    for (guint i = 0; i < dialogue->turns->len; i++) {
        if (json_is_boolean(json_object_get(((Case *)dialogue->turns->pdata[i])->result, "passed")))
            return TRUE;
    }
    return FALSE;
}

/* A run that cannot keep its progress is still worth finishing. */
static void
keep(Runner *runner, const Dialogue *dialogue)
{
    const EvalObserver *observer = runner->schedule->observer;
    g_autoptr(GError) cause = NULL;
    g_autofree char *notice = NULL;

    if (runner->progress == NULL || progress_keep(runner->progress, dialogue, &cause))
        return;
    runner->progress = NULL;
    notice = g_strdup_printf("This run's progress is not being kept: %s.", cause->message);
    observer->on_event(&(AskdbEvent){ASKDB_EVENT_NOTICE, notice}, observer->data);
}

static void
note_fault(Runner *runner, const GError *cause)
{
    const gboolean is_lasting = error_is(cause, ERROR_CONFIG) || error_is(cause, ERROR_NOT_OFFERED);

    if (runner->stop != NULL || (!is_lasting && ++runner->outages < MAX_OUTAGES_IN_A_ROW))
        return;
    runner->stop = g_error_copy(cause);
    if (is_lasting)
        return;
    g_prefix_error(&runner->stop, "stopped after %d outages in a row: ", MAX_OUTAGES_IN_A_ROW);
    error_set_hint(&runner->stop, "%s Add --resume to go on from here.", error_hint(cause));
}

static void
finish(Runner *runner, const Dialogue *dialogue, const GError *cause)
{
    const EvalObserver *observer = runner->schedule->observer;

    /* An interruption may also have cut the judge or a comparison short, so nothing is kept. */
    if (askdb_cancel_is_requested(runner->terms.caller.cancel)) {
        for (guint i = 0; i < dialogue->turns->len; i++)
            g_clear_pointer(&((Case *)dialogue->turns->pdata[i])->result, json_decref);
        return;
    }
    if (cause != NULL) {
        note_fault(runner, cause);
        for (guint i = 0; i < dialogue->turns->len; i++) {
            Case *subject = dialogue->turns->pdata[i];

            subject->met_outage = json_is_null(json_object_get(subject->result, "passed"));
        }
    } else if (has_measured(dialogue)) {
        runner->outages = 0;
        keep(runner, dialogue);
    }
    for (guint i = 0; i < dialogue->turns->len; i++) {
        const Case *subject = dialogue->turns->pdata[i];

        count(&runner->tally, subject);
        observer->on_case(&runner->tally, subject->result, observer->data);
    }
}

static void *
work(void *data)
{
    Runner *runner = data;

    pthread_mutex_lock(&runner->lock);
    while (runner->next < runner->queue->len && runner->stop == NULL &&
           !askdb_cancel_is_requested(runner->terms.caller.cancel)) {
        const Dialogue *dialogue = runner->queue->pdata[runner->next++];
        g_autoptr(GError) cause = NULL;

        pthread_mutex_unlock(&runner->lock);
        trial_run(&runner->terms, sites_find(runner->schedule->sites, dialogue), dialogue, &cause);
        pthread_mutex_lock(&runner->lock);
        finish(runner, dialogue, cause);
    }
    pthread_mutex_unlock(&runner->lock);
    return NULL;
}

static int
compare_by_site(const void *first, const void *second, void *sites)
{
    return (int)sites_find(sites, *(Dialogue *const *)first)->place -
           (int)sites_find(sites, *(Dialogue *const *)second)->place;
}

/* A database's questions stay together, so that the provider's cache holds its schema. */
static void
fill_queue(Runner *runner)
{
    const Schedule *schedule = runner->schedule;

    for (guint i = 0; i < schedule->suite->dialogues->len; i++) {
        Dialogue *dialogue = schedule->suite->dialogues->pdata[i];

        if (!dialogue->is_chosen)
            continue;
        if (((const Case *)dialogue->turns->pdata[0])->result == NULL) {
            g_ptr_array_add(runner->queue, dialogue);
            continue;
        }
        site_leave(sites_find(schedule->sites, dialogue));
        for (guint turn = 0; turn < dialogue->turns->len; turn++)
            count(&runner->tally, dialogue->turns->pdata[turn]);
    }
    runner->tally.resumed = runner->tally.done;
    g_ptr_array_sort_with_data(runner->queue, compare_by_site, schedule->sites);
}

gboolean
runner_run(const Schedule *schedule, GError **error)
{
    const GPtrArray *cases = schedule->suite->cases;
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_autoptr(GHashTable) notices = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Runner runner = {schedule,
                     schedule->terms,
                     queue,
                     PTHREAD_MUTEX_INITIALIZER,
                     .tally = {cases->len},
                     .progress = schedule->progress,
                     .notices = notices};
    pthread_t helpers[MAX_EVAL_CONCURRENCY];
    size_t started = 0;

    runner.terms.caller.on_event = pass_on_event;
    runner.terms.caller.user_data = &runner;
    fill_queue(&runner);
    schedule->observer->on_case(&runner.tally, NULL, schedule->observer->data);
    while (started + 1 < MIN(schedule->concurrency, queue->len) &&
           pthread_create(&helpers[started], NULL, work, &runner) == 0)
        started++;
    work(&runner);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
    if (runner.stop == NULL && !cancel_check(runner.terms.caller.cancel, &runner.stop) &&
        runner.progress != NULL)
        error_set_hint(&runner.stop, "Add --resume to go on from here.");
    for (guint i = 0; i < cases->len; i++) {
        if (((Case *)cases->pdata[i])->result == NULL)
            case_skip(cases->pdata[i], REASON_NOT_REACHED, NULL);
    }
    return runner.stop == NULL || fail_with(error, &runner.stop);
}
