#include "cli/markdown.h"

#include "cli/terminal.h"

#define SHORTEST_FENCE 3

void
append_markdown_text(GString *text, const char *untrusted, gboolean is_cell)
{
    g_autoptr(GString) inert = g_string_new(NULL);

    append_inert(inert, untrusted, !is_cell);
    for (const char *at = inert->str; *at != '\0'; at++) {
        const gboolean is_inside_word =
            at > inert->str && g_ascii_isalnum(at[-1]) && g_ascii_isalnum(at[1]);

        if (*at == '<') {
            g_string_append(text, "&lt;");
            continue;
        }
        if (strchr(is_cell ? "\\[]|*_`~&" : "\\[]", *at) != NULL && !(*at == '_' && is_inside_word))
            g_string_append_c(text, '\\');
        g_string_append_c(text, *at);
    }
}

static size_t
longest_run_of_backticks(const char *text)
{
    size_t longest = 0;

    for (; (text = strchr(text, '`')) != NULL; text += strspn(text, "`"))
        longest = MAX(longest, strspn(text, "`"));
    return longest;
}

void
append_markdown_sql(GString *text, const char *sql)
{
    g_autofree char *fence =
        g_strnfill(MAX(SHORTEST_FENCE, longest_run_of_backticks(sql) + 1), '`');

    g_string_append_printf(text, "%ssql\n", fence);
    append_inert(text, sql, TRUE);
    g_string_append_printf(text, "\n%s\n", fence);
}
