/* meaning.c: settle what a question's metrics mean before anything runs.
 *
 * A metric with rival readings gets the one that the question names, else the one of the question
 * before it, else the one that this user once chose. Failing all three, the user is asked. */
#include "agent/run.h"
#include "base/text.h"
#include "catalog/words.h"

static const Reading *
find_reading(const Metric *metric, const char *label)
{
    for (guint i = 0; label != NULL && i < metric->readings->len; i++) {
        const Reading *reading = metric->readings->pdata[i];

        if (g_ascii_strcasecmp(reading->label, label) == 0)
            return reading;
    }
    return NULL;
}

json_t *
labels_named_in(const Metric *metric, const char *text)
{
    const Reading *exact = find_reading(metric, text);
    g_autoptr(GPtrArray) readings = exact ? NULL : metric_match_readings(metric, text);
    json_t *labels = exact ? json_pack("[s]", exact->label) : json_array();

    for (guint i = 0; readings != NULL && i < readings->len; i++)
        json_array_append_new(labels, json_string(((const Reading *)readings->pdata[i])->label));
    return labels;
}

static char *
name_for_people(const Run *run, const Metric *metric)
{
    if (metric->display_name != NULL &&
        has_unspaced(metric->display_name) == has_unspaced(run->question))
        return g_strdup(metric->display_name);
    return g_strdelimit(g_strdup(metric->name), "_", ' ');
}

static void
ask_which_reading(Run *run, const Metric *metric)
{
    g_autofree char *name = name_for_people(run, metric);
    g_autofree char *question = g_strdup_printf(
        has_unspaced(run->question) ? "“%s”有不止一种口径。您指的是哪一种？"
                                    : "\"%s\" has more than one meaning here. Which do you want?",
        name);
    g_autoptr(json_t) options = json_array();

    for (guint i = 0; i < metric->readings->len; i++)
        json_array_append_new(options,
                              json_string(((const Reading *)metric->readings->pdata[i])->label));
    run->asked_metric = metric->name;
    g_ptr_array_add(run->answer->metrics, g_strdup(metric->name));
    run_clarify(run, question, options);
}

static void
note(Run *run, const char *lead, const char *text)
{
    if (text == NULL)
        return;
    g_string_append_printf(run->notes, "%s%s", lead, text);
    g_ptr_array_add(run->definitions, g_strdup(text));
}

/* Whether the definition is itself one of the readings, and not among those chosen. */
static gboolean
is_definition_set_aside(const Metric *metric, const json_t *labels)
{
    const Reading *own = json_array_size(labels) > 0 ? metric->readings->pdata[0] : NULL;

    for (size_t i = 0; i < json_array_size(labels); i++) {
        if (find_reading(metric, json_string_value(json_array_get(labels, i))) == own)
            return FALSE;
    }
    return own != NULL && g_str_equal(own->definition, metric->definition);
}

static void
cite(Run *run, const Metric *metric, const json_t *labels)
{
    const gboolean is_set_aside = is_definition_set_aside(metric, labels);

    g_string_append_printf(run->notes, "Definition of %s", metric->name);
    note(run, is_set_aside ? ", which the user has NOT chosen: " : ": ", metric->definition);
    /* A small model copies a hint, whatever it is told about it. */
    note(run, "\nSQL hint: ", is_set_aside ? NULL : metric->sql_hint);
    for (size_t i = 0; i < json_array_size(labels); i++) {
        const char *label = json_string_value(json_array_get(labels, i));
        const Reading *reading = find_reading(metric, label);

        note(run, "\nHere the user means this, which comes first where they differ: ",
             reading ? reading->definition : label);
        note(run, "\nSQL hint for that: ", reading ? reading->sql_hint : NULL);
    }
    g_string_append_c(run->notes, '\n');
    g_ptr_array_add(run->answer->metrics, g_strdup(metric->name));
}

static void
state_reading(const Run *run, const Metric *metric, const json_t *labels, gboolean is_remembered)
{
    const gboolean is_chinese = has_unspaced(run->question);
    g_autofree char *name = name_for_people(run, metric);
    g_autoptr(GString) text = g_string_new(NULL);

    if (is_chinese)
        g_string_printf(text, "“%s”的口径%s：", name, is_remembered ? "（沿用您之前的选择）" : "");
    else
        g_string_printf(text, "\"%s\" is read%s as: ", name,
                        is_remembered ? ", as you chose before," : "");
    for (size_t i = 0; i < json_array_size(labels); i++)
        g_string_append_printf(text, "%s%s", i > 0 ? "; " : "",
                               json_string_value(json_array_get(labels, i)));
    if (!g_str_has_suffix(text->str, ".") && !g_str_has_suffix(text->str, "。"))
        g_string_append(text, is_chinese ? "。" : ".");
    g_ptr_array_add(run->answer->assumptions, g_strdup(text->str));
}

/* Leaves the metric out of the run's meanings when the user must be asked. */
static gboolean
choose_reading(Run *run, const Metric *metric, GError **error)
{
    const json_t *last = conversation_last_memory(run->conversation);
    g_autoptr(json_t) labels = labels_named_in(metric, run->question);
    json_t *settled = json_object_get(run->meanings, metric->name);
    g_autofree char *remembered = NULL;
    g_autoptr(GError) cause = NULL;

    if (settled == NULL && run->is_follow_up)
        settled = json_object_get(json_object_get(last, "meanings"), metric->name);
    if (json_array_size(labels) == 0)
        json_array_extend(labels, settled);
    if (json_array_size(labels) == 0)
        remembered = conversation_find_reading(run->conversation, run->askdb->database,
                                               metric->name, &cause);
    if (cause != NULL)
        return fail_with(error, &cause);
    if (find_reading(metric, remembered) != NULL)
        json_array_append_new(labels, json_string(remembered));
    if (json_array_size(labels) > 0) {
        state_reading(run, metric, labels, remembered != NULL);
        json_object_set(run->meanings, metric->name, labels);
    }
    return TRUE;
}

/* Those that the question names, or else those of the question that it follows on from. */
static GPtrArray *
find_metrics(const Run *run)
{
    GPtrArray *metrics = knowledge_match_metrics(run->knowledge, run->question);
    json_t *earlier = json_object_get(conversation_last_memory(run->conversation), "meanings");

    if (metrics->len > 0 || !run->is_follow_up)
        return metrics;
    for (void *at = json_object_iter(earlier); at != NULL;
         at = json_object_iter_next(earlier, at)) {
        const Metric *metric = knowledge_find_metric(run->knowledge, json_object_iter_key(at));

        if (metric != NULL)
            g_ptr_array_add(metrics, (void *)metric);
    }
    return metrics;
}

gboolean
run_settle_meaning(Run *run, GError **error)
{
    run->metrics = find_metrics(run);
    for (guint i = 0; i < run->metrics->len; i++) {
        const Metric *metric = run->metrics->pdata[i];

        if (metric->readings->len == 0)
            json_object_set_new(run->meanings, metric->name, json_array());
        else if (!choose_reading(run, metric, error))
            return FALSE;
        if (json_object_get(run->meanings, metric->name) == NULL) {
            g_ptr_array_set_size(run->answer->assumptions, 0);
            ask_which_reading(run, metric);
            return TRUE;
        }
    }
    for (guint i = 0; i < run->metrics->len; i++) {
        const Metric *metric = run->metrics->pdata[i];

        cite(run, metric, json_object_get(run->meanings, metric->name));
    }
    return TRUE;
}

char *
run_word_citation(const Run *run)
{
    const gboolean is_chinese = has_unspaced(run->question);
    g_autoptr(GString) names = g_string_new(NULL);

    for (guint i = 0; run->metrics != NULL && i < run->metrics->len; i++) {
        const Metric *metric = run->metrics->pdata[i];
        g_autofree char *name = name_for_people(run, metric);

        if (metric->readings->len == 0)
            g_string_append_printf(names, "%s%s", names->len > 0 ? ", " : "", name);
    }
    if (names->len == 0)
        return NULL;
    return g_strdup_printf(is_chinese ? "所用指标定义：%s。" : "Definitions used: %s.", names->str);
}
