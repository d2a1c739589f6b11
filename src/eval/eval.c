/* eval.c: check all that can be checked, run the cases, and put the report together. */
#include "eval/eval.h"

#include "eval/choice.h"
#include "eval/runner.h"
#include "eval/summary.h"
#include "llm/model.h"
#include "store/location.h"

/* Of the settings before the server's, these change no result, or are told in a safer form. */
static const Setting IMMATERIAL[] = {
    SETTING_DB,           SETTING_PROVIDER,     SETTING_MODEL,     SETTING_BASE_URL,
    SETTING_STORE,        SETTING_TRACE,        SETTING_TRACE_DIR, SETTING_TRACE_DAYS,
    SETTING_MAX_TRACES,   SETTING_PRICE_INPUT,  SETTING_SHOW_SQL,  SETTING_PRICE_CACHED,
    SETTING_PRICE_OUTPUT, SETTING_MODEL_TIMEOUT};

static gboolean
is_material(Setting setting)
{
    for (size_t i = 0; i < G_N_ELEMENTS(IMMATERIAL); i++) {
        if (IMMATERIAL[i] == setting)
            return FALSE;
    }
    return !setting_is_secret(setting);
}

static void
set_text(json_t *object, const char *key, const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;

    if (valid != NULL)
        json_object_set_new(object, key, json_string(valid));
}

static void
set_path(json_t *object, const char *key, const char *path)
{
    g_autofree char *absolute = path ? g_canonicalize_filename(path, NULL) : NULL;

    set_text(object, key, absolute);
}

static char *
digest_cases(const Suite *suite)
{
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);

    for (guint i = 0; i < suite->cases->len; i++) {
        g_autoptr(json_t) described = case_describe(suite->cases->pdata[i]);
        g_autofree char *text = dump_json(described);

        g_checksum_update(digest, (const guchar *)text, -1);
    }
    return g_strdup(g_checksum_get_string(digest));
}

static gboolean
describe_model(json_t *conditions, const AskdbConfig *config, GError **error)
{
    g_autoptr(Model) model = model_new(config, error);
    const char *metrics_path = config_text(config, SETTING_METRICS);
    g_autoptr(GString) metrics = model && metrics_path ? read_text_file(metrics_path, NULL) : NULL;
    g_autofree char *digest =
        metrics
            ? g_compute_checksum_for_string(G_CHECKSUM_SHA256, metrics->str, (gssize)metrics->len)
            : NULL;

    if (model == NULL)
        return FALSE;
    set_text(conditions, "provider", model->provider->name);
    set_text(conditions, "model", model->name);
    set_text(conditions, "base_url", model->origin);
    set_text(conditions, "metrics_digest", digest);
    for (Setting setting = 0; setting < SETTING_LISTEN; setting++) {
        if (is_material(setting) && !config_is(config, setting, setting_default(setting)))
            set_text(conditions, setting_name(setting), config_text(config, setting));
    }
    return TRUE;
}

/* All that could change a result, and no password or key. */
static json_t *
describe_conditions(const AskdbConfig *config, const EvalOptions *options, const Schedule *schedule,
                    GError **error)
{
    const char *url = options->db_dir ? NULL : config_text(config, SETTING_DB);
    g_autofree char *database = url ? database_name(url) : NULL;
    g_autofree char *cases = digest_cases(schedule->suite);
    g_autoptr(json_t) conditions =
        json_pack("{ss ss ss ss}", "version", askdb_version(), "source",
                  schedule->terms.asks_model ? "askdb"
                  : options->is_dry_run      ? "gold"
                                             : "predictions",
                  "scoring", schedule->terms.scoring->name, "cases", cases);

    set_text(conditions, "db", database);
    set_path(conditions, "db_dir", options->db_dir);
    if (options->has_judge)
        set_text(conditions, "judge",
                 options->judge_model ? options->judge_model : "the same model");
    return !schedule->terms.asks_model || describe_model(conditions, config, error)
               ? g_steal_pointer(&conditions)
               : NULL;
}

static gboolean
check_options(const AskdbConfig *config, const EvalOptions *options, gboolean asks_model,
              GError **error)
{
    if (config_is(config, SETTING_APPROVE, "true"))
        return fail(error, ERROR_CONFIG, "To let them run unseen, set ASKDB_APPROVE=false.",
                    "cannot evaluate while each statement waits for approval");
    if (options->predictions != NULL && options->is_dry_run)
        return fail(error, ERROR_CONFIG, "Choose one.",
                    "cannot take both --predictions and --dry-run");
    if (options->has_judge && !asks_model)
        return fail(error, ERROR_CONFIG, "Leave out --judge.", "SQL alone has no prose to judge");
    if (options->has_judge && !config_is(config, SETTING_MODEL_SEES, "results"))
        return fail(error, ERROR_CONFIG, "Leave out --judge, or use --model-sees results.",
                    "a judge reads the results, which model_sees keeps from every model");
    return TRUE;
}

static Suite *
read_suite(const EvalOptions *options, GError **error)
{
    g_autoptr(Suite) suite = suite_read(options->cases, options->omits_evidence, error);

    return suite != NULL && suite_choose(suite, options, error) &&
                   (options->predictions == NULL ||
                    suite_read_predictions(suite, options->predictions, error))
               ? g_steal_pointer(&suite)
               : NULL;
}

static Progress *
open_progress(const EvalOptions *options, const json_t *conditions, const Suite *suite,
              GError **error)
{
    g_autoptr(json_t) places = json_object();
    g_autoptr(Progress) progress = NULL;

    set_path(places, "cases", options->cases);
    set_path(places, "output", options->output);
    progress = progress_new(conditions, places);
    return !options->resumes || progress_resume(progress, suite, error) ? g_steal_pointer(&progress)
                                                                        : NULL;
}

/* Where not one database could be opened, the fault is in the set-up. */
static void
check_some_site_opened(GHashTable *sites, GError **error)
{
    g_autoptr(GList) all = g_hash_table_get_values(sites);
    const Site *first = NULL;

    for (const GList *item = all; item != NULL; item = item->next) {
        const Site *site = item->data;

        if (site->absence == NULL)
            return;
        first = site->place == 0 ? site : first;
    }
    if (first != NULL)
        g_propagate_error(error, g_error_copy(first->absence));
}

static json_t *
write_report(const AskdbConfig *config, const EvalOptions *options, const Suite *suite,
             json_t *conditions, const GError *stop)
{
    json_t *results = json_array();
    json_t *run = json_copy(conditions);

    for (guint i = 0; i < suite->cases->len; i++)
        json_array_append(results, ((const Case *)suite->cases->pdata[i])->result);
    set_text(run, "file", suite->path);
    set_text(run, "predictions", options->predictions);
    if (options->sample > 0) {
        json_object_set_new(run, "sample", json_integer((json_int_t)options->sample));
        json_object_set_new(run, "seed", json_integer((json_int_t)options->seed));
    }
    return json_pack("{so so so so}", "cases", results, "summary", summarize(suite, config), "run",
                     run, "error", describe_error(stop));
}

static json_t *
evaluate(const AskdbConfig *config, const EvalOptions *options, const EvalObserver *observer,
         const AskdbCancel *cancel, GError **error)
{
    const gboolean asks_model = options->predictions == NULL && !options->is_dry_run;
    const Scoring *scoring = scoring_find(options->scoring, error);
    g_autoptr(Suite) suite = scoring && check_options(config, options, asks_model, error)
                                 ? read_suite(options, error)
                                 : NULL;
    g_autoptr(GHashTable) sites = suite ? sites_plan(suite, config, options->db_dir, error) : NULL;
    g_autoptr(AskdbConfig) judge = options->has_judge ? config_copy(config) : NULL;
    Schedule schedule = {suite, sites,    {scoring, asks_model, judge, {.cancel = cancel}},
                         NULL,  observer, CLAMP(options->concurrency, 1, MAX_EVAL_CONCURRENCY)};
    g_autoptr(json_t) conditions =
        sites ? describe_conditions(config, options, &schedule, error) : NULL;
    g_autoptr(Progress) progress = NULL;

    if (conditions == NULL ||
        (judge && options->judge_model &&
         !config_set(judge, SETTING_MODEL, options->judge_model, SOURCE_USER, error)))
        return NULL;
    if (asks_model) {
        schedule.progress = progress = open_progress(options, conditions, suite, error);
        if (progress == NULL)
            return NULL;
    }
    if (runner_run(&schedule, error))
        check_some_site_opened(sites, error);
    return write_report(config, options, suite, conditions, *error);
}

json_t *
eval_run(const AskdbConfig *config, const EvalOptions *options, const EvalObserver *observer,
         const AskdbCancel *cancel, AskdbError **error)
{
    g_autoptr(GError) cause = NULL;
    json_t *report = evaluate(config, options, observer, cancel, &cause);

    if (cause != NULL)
        error_export(cause, error);
    return report;
}
