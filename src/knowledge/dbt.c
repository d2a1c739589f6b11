#include "knowledge/dbt.h"

#define MAX_MANIFEST_BYTES (256 << 20)
#define MANIFEST "manifest.json"
#define SEMANTIC_MANIFEST "semantic_manifest.json"
#define PARSE_HINT "Run \"dbt parse\" in the project, and pass its folder to --dbt."

json_t *
dbt_read_json(const char *path, GError **error)
{
    g_autoptr(GString) content = read_limited_file(path, MAX_MANIFEST_BYTES, PARSE_HINT, error);
    g_autofree char *shown = g_filename_display_name(path);
    json_error_t fault = {0};
    json_t *json;

    if (content == NULL)
        return NULL;
    /* Python writes integers of any size. */
    json = json_loadb(content->str, content->len, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &fault);
    if (json == NULL)
        fail(error, ERROR_CONFIG, PARSE_HINT, "%s:%d: this is not JSON, or it is cut short", shown,
             MAX(fault.line, 1));
    return json;
}

static char *
find_manifest(const char *path)
{
    g_autofree char *inside = g_build_filename(path, MANIFEST, NULL);

    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return g_strdup(path);
    return g_file_test(inside, G_FILE_TEST_EXISTS)
               ? g_steal_pointer(&inside)
               : g_build_filename(path, "target", MANIFEST, NULL);
}

static GStrv
list_values(const json_t *values)
{
    g_autoptr(GStrvBuilder) list = g_strv_builder_new();
    char digits[G_ASCII_DTOSTR_BUF_SIZE];

    for (size_t i = 0; i < json_array_size(values); i++) {
        const json_t *value = json_array_get(values, i);

        if (json_is_string(value))
            g_strv_builder_add(list, json_string_value(value));
        else if (json_is_number(value))
            g_strv_builder_add(
                list, g_ascii_formatd(digits, sizeof digits, "%.16g", json_number_value(value)));
        else if (json_is_boolean(value))
            g_strv_builder_add(list, json_is_true(value) ? "true" : "false");
    }
    return g_strv_builder_end(list);
}

void
dbt_add_join(Knowledge *knowledge, const char *table, const char *column, const char *target,
             const char *target_column)
{
    *knowledge_add_join(knowledge, 0) =
        (Join){g_strdup(table), g_strdupv((char *[]){(char *)column, NULL}), g_strdup(target),
               g_strdupv((char *[]){(char *)target_column, NULL})};
}

static void
add_fact(Knowledge *knowledge, TableNote *table, const json_t *fact)
{
    const char *column = member_string(fact, "column");
    const char *description = member_string(fact, "description");
    const json_t *values = json_object_get(fact, "values");
    ColumnNote *note;

    if (json_array_size(json_object_get(fact, "key")) > 0) {
        g_ptr_array_add(table->keys, list_values(json_object_get(fact, "key")));
    } else if (column == NULL) {
        if (table->description == NULL)
            table->description = g_strdup(description);
    } else if (member_string(fact, "target") != NULL && member_string(fact, "field") != NULL) {
        dbt_add_join(knowledge, table->name, column, member_string(fact, "target"),
                     member_string(fact, "field"));
    } else {
        note = table_note_add_column(table, column, 0);
        note->description = g_strdup(description);
        note->values = json_array_size(values) > 0 ? list_values(values) : NULL;
    }
}

static void
add_facts(Knowledge *knowledge, const json_t *facts)
{
    g_autoptr(GHashTable) tables = g_hash_table_new(g_str_hash, g_str_equal);

    for (size_t i = 0; i < json_array_size(facts); i++) {
        const json_t *fact = json_array_get(facts, i);
        const char *name = member_string(fact, "table");
        TableNote *table = name ? g_hash_table_lookup(tables, name) : NULL;

        if (name == NULL)
            continue;
        if (table == NULL) {
            table = knowledge_add_table(knowledge, name, 0);
            g_hash_table_insert(tables, table->name, table);
        }
        add_fact(knowledge, table, fact);
    }
}

gboolean
dbt_import(Knowledge *knowledge, const char *path, GError **error)
{
    g_autofree char *manifest = find_manifest(path);
    g_autofree char *folder = g_path_get_dirname(manifest);
    g_autofree char *semantic_path = g_build_filename(folder, SEMANTIC_MANIFEST, NULL);
    g_autoptr(json_t) facts = dbt_read_facts(manifest, error);
    g_autoptr(json_t) semantics = NULL;

    if (facts == NULL)
        return FALSE;
    knowledge->dbt_path = g_steal_pointer(&manifest);
    add_facts(knowledge, facts);
    if (!g_file_test(semantic_path, G_FILE_TEST_EXISTS))
        return TRUE;
    semantics = dbt_read_json(semantic_path, error);
    dbt_add_semantics(knowledge, semantics);
    return semantics != NULL;
}
