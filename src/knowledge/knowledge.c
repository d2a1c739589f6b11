/* knowledge.c: load what the settings name, and find the metrics that a question names. */
#include "knowledge/dbt.h"

static void
index_key(Knowledge *knowledge, const char *key, Metric *metric)
{
    GPtrArray *named = phrases_get(knowledge->names, key);

    if (named == NULL)
        phrases_set(knowledge->names, key, named = g_ptr_array_new());
    if (named->len == 0 || named->pdata[named->len - 1] != metric)
        g_ptr_array_add(named, metric);
}

static void
index_names(Knowledge *knowledge, Metric *metric)
{
    g_autoptr(GPtrArray) names = metric_list_names(metric);
    g_autofree char *folded = g_ascii_strdown(metric->name, -1);

    if (!g_hash_table_contains(knowledge->by_name, folded))
        g_hash_table_insert(knowledge->by_name, g_steal_pointer(&folded), metric);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *key = phrase_key(names->pdata[i]);
        g_autoptr(GString) closed_up = g_string_new(key);

        index_key(knowledge, key, metric);
        /* "best sellers" is also written "bestsellers". */
        if (g_str_is_ascii(key) && g_string_replace(closed_up, " ", "", 0) == 1)
            index_key(knowledge, closed_up->str, metric);
    }
}

static gboolean
read_metrics_file(Knowledge *knowledge, GError **error)
{
    g_autoptr(GString) content =
        read_limited_file(knowledge->path, MAX_METRICS_FILE_BYTES,
                          "Check the path, or write a starting file with \"askdb init\".", error);
    g_autoptr(Entry) root = content ? metrics_file_read(knowledge, content, error) : NULL;

    return root != NULL;
}

Knowledge *
knowledge_load(const AskdbConfig *config, GError **error)
{
    const char *path = config_text(config, SETTING_METRICS);
    g_autoptr(Knowledge) knowledge = knowledge_new(path ? path : DEFAULT_METRICS_PATH);
    const char *dbt_path = config_text(config, SETTING_DBT);
    guint indexed = 0;

    if (path != NULL && !read_metrics_file(knowledge, error))
        return NULL;
    for (; indexed < knowledge->metrics->len; indexed++)
        index_names(knowledge, knowledge->metrics->pdata[indexed]);
    if (dbt_path != NULL && !dbt_import(knowledge, dbt_path, error))
        return NULL;
    for (; indexed < knowledge->metrics->len; indexed++)
        index_names(knowledge, knowledge->metrics->pdata[indexed]);
    return g_steal_pointer(&knowledge);
}

void
knowledge_prepare_metric(const Knowledge *knowledge, Metric *metric)
{
    pthread_mutex_t *lock = (pthread_mutex_t *)&knowledge->lock;

    pthread_mutex_lock(lock);
    if (metric->readings->len == 0 || ((const Reading *)metric->readings->pdata[0])->marks == NULL)
        metric_complete_readings(metric);
    pthread_mutex_unlock(lock);
}

const char *const *
knowledge_rules(const Knowledge *knowledge)
{
    return (const char *const *)knowledge->rules->pdata;
}

GPtrArray *
knowledge_match_metrics(const Knowledge *knowledge, const char *question)
{
    GPtrArray *metrics = g_ptr_array_new();
    g_autoptr(GPtrArray) terms = terms_of(knowledge->metrics->len > 0 ? question : "");
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    guint covered = 0;

    for (guint start = 0; start < terms->len; start++) {
        guint length = 0;
        GPtrArray *named = phrases_find_longest(knowledge->names, terms, start, &length);

        /* "revenue" names nothing inside "net revenue". */
        if (named == NULL || start + length <= covered)
            continue;
        covered = start + length;
        for (guint i = 0; i < named->len; i++) {
            if (!g_hash_table_add(seen, named->pdata[i]))
                continue;
            knowledge_prepare_metric(knowledge, named->pdata[i]);
            g_ptr_array_add(metrics, named->pdata[i]);
        }
    }
    return metrics;
}

const Metric *
knowledge_find_metric(const Knowledge *knowledge, const char *name)
{
    g_autofree char *folded = g_ascii_strdown(name, -1);
    Metric *metric = g_hash_table_lookup(knowledge->by_name, folded);

    if (metric != NULL)
        knowledge_prepare_metric(knowledge, metric);
    return metric;
}
