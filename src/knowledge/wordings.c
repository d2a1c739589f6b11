#include "knowledge/wordings.h"

#include "base/text.h"
#include "catalog/words.h"
#include "knowledge/contents.h"
#include "knowledge/lexicon.h"

#define MAX_LABEL_CHARACTERS 160
#define MAX_RIVALS 5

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
            const gboolean gives_basis = text_has_role(clauses->pdata[j], ROLE_BASIS);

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

        if (!is_seen[has_unspaced(statement)] || text_has_role(statement, ROLE_BASIS))
            g_string_append(gist, statement);
        is_seen[has_unspaced(statement)] = TRUE;
    }
    return gist;
}

/* A clause loses what tied it into its sentence. */
static char *
make_label(const char *wording)
{
    static const char *const OPENINGS[] = {"and ", "but ", "while ", "whereas ", "而"};
    static const char *const CLOSINGS[] = {",", ";", "，", "；"};
    g_autofree char *copy = g_strstrip(g_strdup(wording));
    char *label = copy;

    for (size_t i = 0; i < G_N_ELEMENTS(OPENINGS); i++)
        label += g_str_has_prefix(label, OPENINGS[i]) ? strlen(OPENINGS[i]) : 0;
    for (size_t i = 0; i < G_N_ELEMENTS(CLOSINGS); i++) {
        if (g_str_has_suffix(label, CLOSINGS[i]))
            label[strlen(label) - strlen(CLOSINGS[i])] = '\0';
    }
    *label = g_ascii_toupper(*label);
    return text_clip_line(label, MAX_LABEL_CHARACTERS);
}

static void
add_derived(Metric *metric, const char *wording, const char *definition, const char *sql_hint)
{
    Reading *reading = metric_add_reading(metric);

    reading->label = make_label(wording);
    reading->definition = g_strstrip(g_strdup(definition));
    reading->sql_hint = g_strdup(sql_hint);
    reading->cues = g_new0(char *, 1);
}

static void
free_wording(void *wording)
{
    g_string_free(wording, TRUE);
}

/* Such as "Ask which is meant." */
static gboolean
says_nothing(const char *statement, const MarkRules *rules)
{
    g_autoptr(GHashTable) marks = marks_new();

    marks_add_telling(marks, statement, rules);
    return g_hash_table_size(marks) == 0 && !text_has_role(statement, ROLE_BASIS);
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
    return sets_count_shared(marks, defined) * 2 >= MAX(1, g_hash_table_size(marks));
}

/* A caution in two languages gives its rivals twice. */
GPtrArray *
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
        guint *count = &bases[has_unspaced(statement)];
        guint rival;

        if (says_nothing(statement, rules))
            continue;
        if (statements->len > 1 && repeats_definition(statement, defined, rules)) {
            g_string_append_printf(gist, ". %s", statement);
            continue;
        }
        *count += text_has_role(statement, ROLE_BASIS);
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

GPtrArray *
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
