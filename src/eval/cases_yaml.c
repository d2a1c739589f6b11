/* cases_yaml.c: the user's own case file, where an unknown key is a mistake. */
#include "eval/cases.h"
#include "knowledge/fields.h"
#include "query/executor.h"

#define SHAPE_HINT "Start the file with \"cases:\", and each case with a dash."
#define EXAMPLE                                                                                    \
    "{id: orders, question: How many orders?, expected_sql: SELECT COUNT(*) FROM orders}"

static const Shape FILE_SHAPE = {
    "the file", "\"cases:\"",
    (const char *const[]){"cases tests questions", "name", "description", "version", NULL}};

enum {
    ID,
    QUESTION,
    KIND,
    DATABASE,
    EVIDENCE,
    EXPECTED_SQL,
    GOLD_SQL,
    EXPECTED_METRICS,
    TAGS,
    TURNS,
    NOTES,
    DESCRIPTION,
    KEY_COUNT
};
static const Shape CASE_SHAPE = {
    "a case", EXAMPLE,
    (const char *const[]){"id name", "question prompt", "kind type", "db_id database db",
                          "evidence hint", "expected_sql sql query expected gold", "gold_sql",
                          "expected_metrics metrics", "tags tag labels", "turns dialogue",
                          "notes note comment", "description", NULL}};

static json_t *
read_text(const Entry *entry, GError **error)
{
    g_autofree char *text = NULL;

    if (!field_text(entry, MAX_SQL_BYTES, &text, error))
        return NULL;
    return text ? json_string(text) : json_null();
}

static json_t *
read_text_or_list(const Entry *entry, GError **error)
{
    g_autoptr(json_t) list = json_array();

    if (entry == NULL || entry->kind != ENTRY_LIST)
        return read_text(entry, error);
    for (guint i = 0; i < entry->children->len; i++) {
        if (json_array_append_new(list, read_text(entry->children->pdata[i], error)) != 0)
            return NULL;
    }
    return g_steal_pointer(&list);
}

/* One of two keys that cannot both hold would be passed over, and the case scored by the other. */
static gboolean
check_keys_agree(const Entry *const *found, const json_t *record, GError **error)
{
    static const int OF_A_TURN[] = {EVIDENCE, EXPECTED_SQL, GOLD_SQL, EXPECTED_METRICS};

    if (!entry_is_empty(found[EXPECTED_SQL]) && !entry_is_empty(found[GOLD_SQL]) &&
        !json_equal(json_object_get(record, "expected_sql"), json_object_get(record, "gold_sql")))
        return fail_at(found[GOLD_SQL], error, "List all the right queries under one of them.",
                       "a case cannot have both expected_sql and gold_sql");
    if (found[TURNS] == NULL)
        return TRUE;
    if (found[QUESTION] != NULL)
        return fail_at(found[TURNS], error, "Make that question the first of the turns.",
                       "a case cannot have both a question and turns");
    for (size_t i = 0; i < G_N_ELEMENTS(OF_A_TURN); i++) {
        const Entry *entry = found[OF_A_TURN[i]];

        if (!entry_is_empty(entry))
            return fail_at(entry, error, "Move it into the turn that it is about.",
                           "a case cannot have both %s and turns", entry->name);
    }
    return TRUE;
}

/* @turns gets the entry of that key, which is left out of the record. */
static json_t *
read_record(const Entry *item, const Entry **turns, GError **error)
{
    g_autoptr(json_t) record = json_object();
    const Entry *found[KEY_COUNT] = {NULL};

    if (!fields_find(item, &CASE_SHAPE, found, error))
        return NULL;
    for (int key = 0; key < TURNS; key++) {
        const char *words = CASE_SHAPE.keys[key];
        g_autofree char *name = g_strndup(words, strcspn(words, " "));
        json_t *value = (key < EXPECTED_SQL ? read_text : read_text_or_list)(found[key], error);

        if (json_object_set_new(record, name, value) != 0)
            return NULL;
    }
    if (found[ID] == NULL && item->name != NULL)
        json_object_set_new(record, "id", json_string(item->name));
    *turns = found[TURNS];
    return check_keys_agree(found, record, error) ? g_steal_pointer(&record) : NULL;
}

static gboolean
read_case(Suite *suite, const Entry *item, GError **error)
{
    const Entry *turns = NULL;
    g_autoptr(json_t) record = read_record(item, &turns, error);

    if (record == NULL)
        return FALSE;
    if (turns != NULL)
        json_object_set_new(record, "turns", json_array());
    for (guint i = 0; turns != NULL && i < turns->children->len; i++) {
        const Entry *inner = NULL;

        if (json_array_append_new(json_object_get(record, "turns"),
                                  read_record(turns->children->pdata[i], &inner, error)) != 0)
            return FALSE;
        if (inner != NULL)
            return fail_at(inner, error, "List them all at one level.", "a turn cannot have turns");
    }
    return suite_add(suite, record, item->line, error);
}

gboolean
suite_read_yaml(Suite *suite, const GString *content, GError **error)
{
    g_autoptr(Entry) root =
        yaml_read_entries(content, &(YamlForm){SHAPE_HINT, MAX_DOCUMENT_VALUES}, error);
    g_autoptr(GPtrArray) items = NULL;
    const Entry *found[4] = {NULL};

    if (root == NULL || !fields_find(root, &FILE_SHAPE, found, error))
        return FALSE;
    items = field_items(found[0], "question");
    for (guint i = 0; i < items->len; i++) {
        if (!entry_is_empty(items->pdata[i]) && !read_case(suite, items->pdata[i], error))
            return FALSE;
    }
    return TRUE;
}
