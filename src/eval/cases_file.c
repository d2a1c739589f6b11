/* cases_file.c: open a case file, and hand it to the reader of its form. */
#include "base/error.h"
#include "base/file.h"
#include "eval/cases.h"

#define ZIP_SIGNATURE "PK\x03\x04"

void
suite_free(Suite *suite)
{
    g_free(suite->path);
    g_ptr_array_unref(suite->dialogues);
    g_ptr_array_unref(suite->cases);
    g_hash_table_unref(suite->lines);
    g_string_free(suite->predictions, TRUE);
    g_free(suite);
}

GString *
read_text_file(const char *path, GError **error)
{
    GString *content = read_limited_file(path, MAX_CASE_FILE_BYTES, "Check the path.", error);

    if (content != NULL && g_str_has_prefix(content->str, BYTE_ORDER_MARK))
        g_string_erase(content, 0, strlen(BYTE_ORDER_MARK));
    return content;
}

gboolean
check_is_utf8(const GString *content, GError **error)
{
    const char *end = NULL;
    size_t line = 1;

    if (g_utf8_validate_len(content->str, content->len, &end))
        return TRUE;
    for (const char *at = content->str; at < end; at++)
        line += *at == '\n';
    return fail(error, ERROR_CONFIG, "Save the file as UTF-8.", "%zu: this is not UTF-8 text",
                line);
}

static gboolean
read_content(Suite *suite, const GString *content, GError **error)
{
    g_autofree char *name = g_ascii_strdown(suite->path, -1);
    const char first = content->str[strspn(content->str, " \t\r\n")];

    if (g_str_has_prefix(content->str, ZIP_SIGNATURE))
        return fail(error, ERROR_CONFIG, "Save its sheet as CSV, in UTF-8.",
                    "1: this is a workbook or an archive, not text");
    if (g_str_has_suffix(name, ".csv") || g_str_has_suffix(name, ".tsv"))
        return check_is_utf8(content, error) && suite_read_csv(suite, content, error);
    if (first == '[' || first == '{' || g_str_has_suffix(name, ".json") ||
        g_str_has_suffix(name, ".jsonl"))
        return check_is_utf8(content, error) && suite_read_json(suite, content, error);
    return suite_read_yaml(suite, content, error);
}

Suite *
suite_read(const char *path, gboolean omits_evidence, GError **error)
{
    g_autoptr(GString) content = read_text_file(path, error);
    g_autoptr(Suite) suite = g_new(Suite, 1);

    *suite = (Suite){
        .path = g_filename_display_name(path),
        .dialogues = g_ptr_array_new_with_free_func((GDestroyNotify)dialogue_free),
        .cases = g_ptr_array_new(),
        .lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .expansion_room = MAX_CASE_FILE_BYTES,
        .omits_evidence = omits_evidence,
        .predictions = g_string_new(NULL),
    };
    if (content == NULL)
        return NULL;
    if (!read_content(suite, content, error)) {
        g_prefix_error(error, "%s:", suite->path);
        return NULL;
    }
    if (suite->case_count == 0) {
        fail(error, ERROR_CONFIG,
             "List them under \"cases:\", each with a question and expected_sql.",
             "\"%s\" has no cases", suite->path);
        return NULL;
    }
    return g_steal_pointer(&suite);
}
