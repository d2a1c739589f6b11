/* readings.c: which of a metric's readings a text names. When in doubt it is none, and askdb asks.
 */
#include "knowledge/contents.h"
#include "knowledge/lexicon.h"
#include "knowledge/wordings.h"

static void
add_opposites(GHashTable *marks, GHashTable *rivals_marks)
{
    GHashTableIter iterator;
    void *mark;

    g_hash_table_iter_init(&iterator, rivals_marks);
    while (g_hash_table_iter_next(&iterator, &mark, NULL)) {
        char *opposite = mark_opposite(mark);

        if (opposite != NULL)
            g_hash_table_add(marks, opposite);
    }
}

static gboolean
is_among(void *mark, void *value G_GNUC_UNUSED, void *others)
{
    return g_hash_table_contains(others, mark);
}

static gboolean
is_limit(void *mark, void *value G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
    return mark_is_limit(mark);
}

static const char *
wording_at(const GPtrArray *wordings, guint index)
{
    return ((const GString *)wordings->pdata[index])->str;
}

/* A definition says much that its rivals agree with, so they decide what counts in it. */
static void
add_definition_marks(GHashTable *marks, const char *definition, const GPtrArray *wordings,
                     MarkRules rules)
{
    g_autoptr(GHashTable) disputed = marks_new();
    g_autoptr(GHashTable) own = marks_new();

    marks_add_all(own, definition);
    for (guint i = 1; i < wordings->len; i++)
        marks_add_telling(disputed, wording_at(wordings, i), &rules);
    g_hash_table_foreach_remove(disputed, is_among, own);
    add_opposites(marks, disputed);
    rules.skips_sides = TRUE;
    rules.skips_unknown = g_hash_table_find(disputed, is_limit, NULL) != NULL &&
                          !text_has_role(wording_at(wordings, 0), ROLE_BASIS);
    marks_add_telling(marks, wording_at(wordings, 0), &rules);
}

/* @definition is the metric's, when the readings were derived and the first stands for it. */
static GStrv
find_marks(const GPtrArray *wordings, guint own, const char *definition, const MarkRules *rules)
{
    g_autoptr(GHashTable) marks = marks_new();
    g_autoptr(GHashTable) others = marks_new();
    g_autofree char **list = NULL;

    for (guint i = 0; i < wordings->len; i++) {
        if (i != own)
            marks_add_all(others, wording_at(wordings, i));
    }
    if (definition != NULL && own > 0)
        marks_add_all(others, definition);
    if (definition != NULL && own == 0)
        add_definition_marks(marks, definition, wordings, *rules);
    else
        marks_add_telling(marks, wording_at(wordings, own), rules);
    g_hash_table_foreach_remove(marks, is_among, others);
    list = (char **)g_hash_table_get_keys_as_array(marks, NULL);
    return g_strdupv(list);
}

void
metric_complete_readings(Metric *metric)
{
    const gboolean is_derived = metric->readings->len == 0;
    g_autoptr(GPtrArray) own_names = metric_list_names(metric);
    g_autoptr(GHashTable) names = marks_new();
    g_autoptr(GHashTable) tables = marks_new();
    g_autoptr(GPtrArray) wordings = NULL;
    MarkRules rules = {names, tables, .has_windows = TRUE};

    if (is_derived && metric->caution == NULL)
        return;
    for (guint i = 0; i < own_names->len; i++)
        marks_add_all(names, own_names->pdata[i]);
    for (char **table = metric->tables; *table != NULL; table++)
        marks_add_all(tables, *table);
    wordings = is_derived ? derive_readings(metric, &rules) : word_explicit_readings(metric);
    for (guint i = 0; i < wordings->len; i++)
        rules.has_windows &= text_has_role(wording_at(wordings, i), ROLE_TIME_UNIT);
    for (guint i = 0; i < wordings->len; i++)
        ((Reading *)metric->readings->pdata[i])->marks =
            find_marks(wordings, i, is_derived ? metric->definition : NULL, &rules);
}

static gboolean
has_phrase(const char *spaced_terms, const char *phrase)
{
    g_autofree char *key = phrase_key(phrase);
    g_autofree char *spaced = g_strconcat(" ", key, " ", NULL);

    return *key != '\0' && strstr(spaced_terms, spaced) != NULL;
}

static gboolean
is_named(const Reading *reading, const char *spaced_terms, GHashTable *marks)
{
    for (char **cue = reading->cues; *cue != NULL; cue++) {
        if (has_phrase(spaced_terms, *cue))
            return TRUE;
    }
    for (char **mark = reading->marks; *mark != NULL; mark++) {
        if (g_hash_table_contains(marks, *mark))
            return TRUE;
    }
    return FALSE;
}

GPtrArray *
metric_match_readings(const Metric *metric, const char *text)
{
    GPtrArray *named = g_ptr_array_new();
    g_autofree char *terms = phrase_key(text);
    g_autofree char *spaced_terms = g_strconcat(" ", terms, " ", NULL);
    g_autoptr(GHashTable) marks = marks_new();

    /* A client sends an option's label back whole. */
    for (guint i = 0; i < metric->readings->len; i++) {
        if (has_phrase(spaced_terms, ((const Reading *)metric->readings->pdata[i])->label))
            g_ptr_array_add(named, metric->readings->pdata[i]);
    }
    if (named->len > 0 || metric->readings->len == 0)
        return named;
    marks_add_all(marks, text);
    for (guint i = 0; i < metric->readings->len; i++) {
        if (is_named(metric->readings->pdata[i], spaced_terms, marks))
            g_ptr_array_add(named, metric->readings->pdata[i]);
    }
    return named;
}
