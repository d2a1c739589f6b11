/* readings.c: the meanings between which a metric leaves a choice, and which one a text names.
 *
 * A caution is free text, so its readings come from its wording: the definition is one, and each
 * basis that the caution gives is another. When in doubt no reading is named, and askdb asks. */
#include "base/text.h"
#include "catalog/words.h"
#include "knowledge/contents.h"
#include "knowledge/lexicon.h"
#include "knowledge/marks.h"

#define MAX_LABEL_CHARACTERS 160
#define MAX_RIVALS 5

static gboolean
has_role(const char *text, Role role)
{
    g_autoptr(GArray) senses = senses_of(text);

    for (guint i = 0; i < senses->len; i++) {
        if (g_array_index(senses, Sense, i).role == role)
            return TRUE;
    }
    return FALSE;
}

static gboolean
is_chinese(const char *text)
{
    while (*text != '\0' && !is_unspaced(g_utf8_get_char(text)))
        text = g_utf8_next_char(text);
    return *text != '\0';
}

/* Each piece keeps the one of @ends that closes it. */
static GPtrArray *
split_at(const char *text, const char *ends)
{
    GPtrArray *pieces = g_ptr_array_new_with_free_func(g_free);

    for (const char *start = text, *at = text; *at != '\0';) {
        const gunichar here = g_utf8_get_char(at);

        at = g_utf8_next_char(at);
        if (*at == '\0' ||
            (g_utf8_strchr(ends, -1, here) != NULL && (here > 127 || g_ascii_isspace(*at)))) {
            g_ptr_array_add(pieces, g_strndup(start, (gsize)(at - start)));
            start = at;
        }
    }
    return pieces;
}

/* Sentences, and the clauses of one that gives two bases: "A goes by this, B by that". */
static GPtrArray *
split_statements(const char *text)
{
    g_autoptr(GPtrArray) sentences = split_at(text, ".;!?。；！？");
    GPtrArray *statements = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < sentences->len; i++) {
        g_autoptr(GPtrArray) clauses = split_at(sentences->pdata[i], ",，");
        GString *statement = g_string_new(NULL);
        gboolean has_basis = FALSE;

        for (guint j = 0; j < clauses->len; j++) {
            const gboolean gives_basis = has_role(clauses->pdata[j], ROLE_BASIS);

            if (has_basis && gives_basis) {
                g_ptr_array_add(statements, g_strdup(statement->str));
                g_string_truncate(statement, 0);
            }
            g_string_append(statement, clauses->pdata[j]);
            has_basis = has_basis || gives_basis;
        }
        g_ptr_array_add(statements, g_string_free(statement, FALSE));
    }
    return statements;
}

/* The first statement in each language, and those that give a basis. The rest is detail that
 * holds for every reading. */
static GString *
find_gist(const char *definition)
{
    g_autoptr(GPtrArray) statements = split_statements(definition);
    GString *gist = g_string_new(NULL);
    gboolean is_seen[2] = {FALSE, FALSE};

    for (guint i = 0; i < statements->len; i++) {
        const char *statement = statements->pdata[i];

        if (!is_seen[is_chinese(statement)] || has_role(statement, ROLE_BASIS))
            g_string_append(gist, statement);
        is_seen[is_chinese(statement)] = TRUE;
    }
    return gist;
}

static GHashTable *
find_subject(const Metric *metric)
{
    g_autoptr(GPtrArray) names = metric_list_names(metric);
    GHashTable *subject = marks_new();

    for (guint i = 0; i < names->len; i++)
        marks_add_all(subject, names->pdata[i]);
    for (char **table = metric->tables; *table != NULL; table++)
        marks_add_all(subject, *table);
    return subject;
}

static guint
count_shared(GHashTable *marks, GHashTable *others)
{
    GHashTableIter iterator;
    void *mark;
    guint count = 0;

    g_hash_table_iter_init(&iterator, marks);
    while (g_hash_table_iter_next(&iterator, &mark, NULL))
        count += g_hash_table_contains(others, mark);
    return count;
}

static void
add_derived(Metric *metric, const char *wording, const char *definition, const char *sql_hint)
{
    Reading *reading = metric_add_reading(metric);
    g_autofree char *trimmed = g_strstrip(g_strdup(wording));

    reading->label = text_clip_line(trimmed, MAX_LABEL_CHARACTERS);
    reading->definition = g_strstrip(g_strdup(definition));
    reading->sql_hint = g_strdup(sql_hint);
    reading->cues = g_new0(char *, 1);
}

static void
free_wording(void *wording)
{
    g_string_free(wording, TRUE);
}

/* A caution may go over the definition's own basis again, adding at most who uses it. */
static gboolean
repeats_definition(const char *statement, GHashTable *defined, const MarkRules *rules)
{
    g_autoptr(GHashTable) marks = marks_new();
    g_autoptr(GArray) senses = senses_of(statement);
    g_autoptr(GString) basis = g_string_new(NULL);
    gboolean has_begun = FALSE;

    for (guint i = 0; i < senses->len; i++) {
        const Sense *sense = &g_array_index(senses, Sense, i);

        if (has_begun)
            g_string_append_printf(basis, "%s ", sense->text);
        has_begun = has_begun || sense->role == ROLE_BASIS;
    }
    marks_add_telling(marks, basis->str, rules);
    return count_shared(marks, defined) * 2 >= MAX(1, g_hash_table_size(marks));
}

/* Returns the wording of each reading. A caution in two languages gives its rivals twice. */
static GPtrArray *
derive_readings(Metric *metric, const MarkRules *rules)
{
    g_autoptr(GPtrArray) statements = split_statements(metric->caution);
    g_autoptr(GHashTable) defined = marks_new();
    GPtrArray *wordings = g_ptr_array_new_with_free_func(free_wording);
    GString *gist = find_gist(metric->definition);
    guint bases[2] = {0, 0};

    add_derived(metric, gist->str, metric->definition, metric->sql_hint);
    marks_add_all(defined, metric->definition);
    g_ptr_array_add(wordings, gist);
    for (guint i = 0; i < statements->len; i++) {
        const char *statement = statements->pdata[i];
        guint *count = &bases[is_chinese(statement)];
        guint rival;

        if (statements->len > 1 && repeats_definition(statement, defined, rules)) {
            g_string_append_printf(gist, ". %s", statement);
            continue;
        }
        *count += has_role(statement, ROLE_BASIS);
        rival = CLAMP(*count, 1, MAX_RIVALS);
        if (rival == wordings->len)
            g_ptr_array_add(wordings, g_string_new(NULL));
        g_string_append(wordings->pdata[rival], statement);
    }
    if (wordings->len == 1)
        g_ptr_array_add(wordings, g_string_new(metric->caution));
    for (guint i = 1; i < wordings->len; i++) {
        const char *wording = ((const GString *)wordings->pdata[i])->str;

        add_derived(metric, wording, wording, NULL);
    }
    return wordings;
}

static GPtrArray *
word_explicit_readings(const Metric *metric)
{
    GPtrArray *wordings = g_ptr_array_new_with_free_func(free_wording);

    for (guint i = 0; i < metric->readings->len; i++) {
        const Reading *reading = metric->readings->pdata[i];
        GString *wording = find_gist(reading->cues[0] == NULL ? reading->definition : "");

        g_string_append_printf(wording, ". %s", reading->label);
        g_ptr_array_add(wordings, wording);
    }
    return wordings;
}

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

static GStrv
find_marks(const GPtrArray *wordings, guint own, gboolean is_definition, MarkRules rules)
{
    g_autoptr(GHashTable) marks = marks_new();
    g_autoptr(GHashTable) others = marks_new();
    g_autofree char **list = NULL;

    for (guint i = 0; i < wordings->len; i++) {
        if (i != own)
            marks_add_all(others, ((const GString *)wordings->pdata[i])->str);
    }
    rules.skips_left_out = is_definition;
    marks_add_telling(marks, ((const GString *)wordings->pdata[own])->str, &rules);
    if (is_definition)
        add_opposites(marks, others);
    g_hash_table_foreach_remove(marks, is_among, others);
    list = (char **)g_hash_table_get_keys_as_array(marks, NULL);
    return g_strdupv(list);
}

void
metric_complete_readings(Metric *metric)
{
    const gboolean is_derived = metric->readings->len == 0;
    g_autoptr(GHashTable) subject = NULL;
    g_autoptr(GPtrArray) wordings = NULL;
    MarkRules rules = {.has_windows = TRUE};

    if (is_derived && metric->caution == NULL)
        return;
    rules.subject = subject = find_subject(metric);
    wordings = is_derived ? derive_readings(metric, &rules) : word_explicit_readings(metric);
    for (guint i = 0; i < wordings->len; i++)
        rules.has_windows &= has_role(((const GString *)wordings->pdata[i])->str, ROLE_TIME_UNIT);
    for (guint i = 0; i < wordings->len; i++)
        ((Reading *)metric->readings->pdata[i])->marks =
            find_marks(wordings, i, is_derived && i == 0, rules);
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
