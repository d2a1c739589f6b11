/* metrics_file.c: the sections of the user's file, with its metrics, rules and verified queries. */
#include "base/typed.h"
#include "knowledge/contents.h"
#include "knowledge/fields.h"

#define MAX_READINGS 12
#define MAX_VERIFIED_SQL_CHARACTERS 1000000
#define SHAPE_HINT "Start a section as in \"metrics:\", and each of its items with a dash."

static const Shape FILE_SHAPE = {
    "the file", "\"metrics:\"",
    (const char *const[]){"metrics measures kpis", "rules instructions", "tables models",
                          "joins relationships foreign_keys",
                          "verified_queries queries verified examples", "version", NULL}};

enum {
    METRIC_NAME,
    DISPLAY_NAME,
    ALIASES,
    DEFINITION,
    CAUTION,
    TABLES,
    SQL_HINT,
    READINGS
};
static const Shape METRIC_SHAPE = {
    "a metric", "{name: churn, definition: Accounts that left in the period.}",
    (const char *const[]){"name id", "display_name label title display", "aliases alias synonyms",
                          "definition description desc meaning", "caution warning caveat note",
                          "tables table", "sql_hint sql hint formula expression",
                          "readings options", NULL}};

enum {
    LABEL,
    READING_DEFINITION,
    CUES,
    READING_SQL_HINT
};
static const Shape READING_SHAPE = {
    "a reading", "{label: By units sold, cues: [units, quantity]}",
    (const char *const[]){"label name title", "definition description", "cues aliases keywords",
                          "sql_hint sql hint", NULL}};

enum {
    QUERY_NAME,
    QUESTION,
    SQL,
    VERIFIED_AT,
    VERIFIED_BY
};
static const Shape QUERY_SHAPE = {
    "a verified query", "{question: How many orders?, sql: SELECT COUNT(*) FROM orders}",
    (const char *const[]){"name id", "question prompt", "sql query statement", "verified_at",
                          "verified_by", NULL}};

/* People also part names with commas and no brackets, or with Chinese commas inside them. */
static gboolean
add_phrases(Knowledge *knowledge, const Entry *item, GPtrArray *phrases, GError **error)
{
    g_autofree char *written = NULL;
    const gboolean is_read = field_text(item, MAX_NAME_CHARACTERS, &written, error);
    g_autoptr(GString) text = g_string_new(written);
    guint next = phrases->len;

    g_string_replace(text, "、", ",", 0);
    typed_split(text->str, phrases);
    for (; next < phrases->len; next++)
        knowledge_note_line(knowledge, phrases->pdata[next], item);
    return is_read;
}

static gboolean
read_phrases(Knowledge *knowledge, const Entry *entry, GStrv *phrases, GError **error)
{
    const gboolean is_list = entry != NULL && entry->kind == ENTRY_LIST;
    GPtrArray *list = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    gboolean is_read = is_list || add_phrases(knowledge, entry, list, error);

    for (guint i = 0; is_list && is_read && i < entry->children->len; i++)
        is_read = add_phrases(knowledge, entry->children->pdata[i], list, error);
    *phrases = (GStrv)g_ptr_array_free(list, FALSE);
    return is_read;
}

static gboolean
read_reading(Knowledge *knowledge, Metric *metric, const Entry *item, GError **error)
{
    const Entry *found[READING_SQL_HINT + 1] = {NULL};
    Reading *reading = metric_add_reading(metric);

    if (item->kind == ENTRY_TEXT)
        found[item->name != NULL ? READING_DEFINITION : LABEL] = item;
    else if (!fields_find(item, &READING_SHAPE, found, error))
        return FALSE;
    if (!field_name(item, found[LABEL], &READING_SHAPE, &reading->label, error) ||
        !field_text(found[READING_DEFINITION], MAX_TEXT_CHARACTERS, &reading->definition, error) ||
        !field_text(found[READING_SQL_HINT], MAX_TEXT_CHARACTERS, &reading->sql_hint, error) ||
        !read_phrases(knowledge, found[CUES], &reading->cues, error))
        return FALSE;
    knowledge_note_line(knowledge, reading->sql_hint, found[READING_SQL_HINT]);
    g_strdelimit(reading->label, "\r\n\t", ' ');
    if (reading->definition == NULL)
        reading->definition = g_strdup(reading->label);
    for (guint i = 0; i + 1 < metric->readings->len; i++) {
        if (g_str_equal(((const Reading *)metric->readings->pdata[i])->label, reading->label))
            return fail_at(item, error, "Give each its own.", "two readings have this label");
    }
    return TRUE;
}

static gboolean
read_readings(Knowledge *knowledge, Metric *metric, const Entry *section, GError **error)
{
    g_autoptr(GPtrArray) items = field_items(section, "label");

    if (items->len == 1 || items->len > MAX_READINGS)
        return fail_at(section, error, "List each meaning that people choose between.",
                       "a metric takes 2 to %d readings, not %u", MAX_READINGS, items->len);
    for (guint i = 0; i < items->len; i++) {
        if (!read_reading(knowledge, metric, items->pdata[i], error))
            return FALSE;
    }
    return TRUE;
}

static gboolean
read_metric(Knowledge *knowledge, const Entry *item, GError **error)
{
    const Entry *found[READINGS + 1] = {NULL};
    Metric *metric = knowledge_add_metric(knowledge, item->line);

    if (!fields_find(item, &METRIC_SHAPE, found, error) ||
        !field_name(item, found[METRIC_NAME], &METRIC_SHAPE, &metric->name, error) ||
        !field_text(found[DISPLAY_NAME], MAX_NAME_CHARACTERS, &metric->display_name, error) ||
        !read_phrases(knowledge, found[ALIASES], &metric->aliases, error) ||
        !field_text(found[DEFINITION], MAX_TEXT_CHARACTERS, &metric->definition, error) ||
        !field_require(item, metric->definition, &METRIC_SHAPE, "definition", error) ||
        !field_text(found[CAUTION], MAX_TEXT_CHARACTERS, &metric->caution, error) ||
        !field_text(found[SQL_HINT], MAX_TEXT_CHARACTERS, &metric->sql_hint, error) ||
        !read_phrases(knowledge, found[TABLES], &metric->tables, error) ||
        !read_readings(knowledge, metric, found[READINGS], error))
        return FALSE;
    knowledge_note_line(knowledge, metric->name, found[METRIC_NAME] ? found[METRIC_NAME] : item);
    knowledge_note_line(knowledge, metric->display_name, found[DISPLAY_NAME]);
    knowledge_note_line(knowledge, metric->sql_hint, found[SQL_HINT]);
    return TRUE;
}

static gboolean
check_names_differ(const Knowledge *knowledge, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < knowledge->metrics->len; i++) {
        Metric *metric = knowledge->metrics->pdata[i];
        char *key = g_utf8_casefold(metric->name, -1);
        const Metric *first = g_hash_table_lookup(seen, key);

        g_hash_table_insert(seen, key, metric);
        if (first != NULL)
            return fail(error, ERROR_CONFIG, "Rename one, or make them two readings of one metric.",
                        "%zu: metric \"%s\" is defined twice, first on line %zu", metric->line,
                        metric->name, first->line);
    }
    return TRUE;
}

static gboolean
read_rule(Knowledge *knowledge, const Entry *item, GError **error)
{
    char *rule = NULL;

    if (!field_text(item, MAX_TEXT_CHARACTERS, &rule, error))
        return FALSE;
    if (rule != NULL)
        g_ptr_array_add(knowledge->rules, rule);
    return TRUE;
}

static gboolean
read_verified(Knowledge *knowledge, const Entry *item, GError **error)
{
    const Entry *found[VERIFIED_BY + 1] = {NULL};
    g_autofree char *name = NULL;
    g_autofree char *question = NULL;
    g_autofree char *sql = NULL;
    Verified *verified;

    if (!fields_find(item, &QUERY_SHAPE, found, error) ||
        !field_text(found[QUERY_NAME], MAX_NAME_CHARACTERS, &name, error) ||
        !field_text(found[QUESTION], MAX_TEXT_CHARACTERS, &question, error) ||
        !field_require(item, question, &QUERY_SHAPE, "question", error) ||
        !field_text(found[SQL], MAX_VERIFIED_SQL_CHARACTERS, &sql, error) ||
        !field_require(item, sql, &QUERY_SHAPE, "sql", error))
        return FALSE;
    verified = knowledge_add_verified(knowledge, name ? name : question, question, sql);
    verified->query.line = item->line;
    verified->sql_line = found[SQL]->line;
    return TRUE;
}

static gboolean
read_sections(Knowledge *knowledge, const Entry *root, GError **error)
{
    /* In the order of FILE_SHAPE. */
    static const struct {
        gboolean (*read_item)(Knowledge *knowledge, const Entry *item, GError **error);
        const char *own_key;
    } SECTIONS[] = {{read_metric, "name"},
                    {read_rule, NULL},
                    {read_table_note, NULL},
                    {read_join, "from"},
                    {read_verified, "question"}};
    const Entry *found[G_N_ELEMENTS(SECTIONS) + 1] = {NULL};

    if (!fields_find(root, &FILE_SHAPE, found, error))
        return FALSE;
    for (size_t i = 0; i < G_N_ELEMENTS(SECTIONS); i++) {
        g_autoptr(GPtrArray) items = field_items(found[i], SECTIONS[i].own_key);

        for (guint j = 0; j < items->len; j++) {
            if (!entry_is_empty(items->pdata[j]) &&
                !SECTIONS[i].read_item(knowledge, items->pdata[j], error))
                return FALSE;
        }
    }
    return check_names_differ(knowledge, error);
}

Entry *
metrics_file_read(Knowledge *knowledge, const GString *content, GError **error)
{
    g_autoptr(Entry) root =
        yaml_read_entries(content, &(YamlForm){SHAPE_HINT, MAX_DOCUMENT_VALUES}, error);
    g_autofree char *shown = g_filename_display_name(knowledge->path);

    if (root != NULL && read_sections(knowledge, root, error))
        return g_steal_pointer(&root);
    g_prefix_error(error, "%s:", shown);
    return NULL;
}
