/* predictions.c: give each case the SQL that was made for it elsewhere, from a file of lines. */
#include "base/error.h"
#include "base/text.h"
#include "eval/cases.h"

/* Cuts @text in place. A blank line is a case without a statement, so the last ones count too. */
static GPtrArray *
split_lines(GString *text, size_t *filled)
{
    GPtrArray *lines = g_ptr_array_new();

    for (char *line = text->str; line < text->str + text->len;) {
        char *end = line + strcspn(line, "\r\n");
        char *next = end + (end[0] == '\r' && end[1] == '\n' ? 2 : 1);

        *end = '\0';
        g_ptr_array_add(lines, g_strstrip(line));
        *filled = *line != '\0' ? lines->len : *filled;
        line = next;
    }
    return lines;
}

gboolean
suite_read_predictions(Suite *suite, const char *path, GError **error)
{
    g_autoptr(GString) content = read_text_file(path, error);
    g_autoptr(GPtrArray) lines = NULL;
    g_autofree char *shown = g_filename_display_name(path);
    size_t filled = 0;
    guint next = 0;
    gboolean is_for_all;

    if (content == NULL)
        return FALSE;
    if (!check_is_utf8(content, error)) {
        g_prefix_error(error, "%s:", shown);
        return FALSE;
    }
    lines = split_lines(g_string_assign(suite->predictions, content->str), &filled);
    is_for_all = filled <= suite->case_count && suite->case_count <= lines->len;
    if (!is_for_all && !(filled <= suite->cases->len && suite->cases->len <= lines->len))
        return fail(
            error, ERROR_CONFIG,
            "Write each statement on one line, in the order of the cases, and leave a blank "
            "line where there is none.",
            "\"%s\" has %u line%s, for %u chosen case%s of %zu", shown, lines->len,
            text_plural(lines->len), suite->cases->len, text_plural(suite->cases->len),
            suite->case_count);
    for (guint i = 0; i < suite->dialogues->len; i++) {
        const Dialogue *dialogue = suite->dialogues->pdata[i];

        for (guint turn = 0; turn < dialogue->turns->len && (is_for_all || dialogue->is_chosen);
             turn++)
            ((Case *)dialogue->turns->pdata[turn])->prediction = lines->pdata[next++];
    }
    return TRUE;
}
