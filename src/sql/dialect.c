#include "sql/dialect.h"

static void
append_quoted(GString *sql, const char *text, char quote, gboolean has_backslash)
{
    g_string_append_c(sql, quote);
    for (; *text != '\0'; text++) {
        if (*text == quote || (*text == '\\' && has_backslash))
            g_string_append_c(sql, *text);
        g_string_append_c(sql, *text);
    }
    g_string_append_c(sql, quote);
}

void
sql_append_name(GString *sql, const Dialect *dialect, const char *name)
{
    const Syntax *syntax = dialect->syntax;
    const size_t length =
        strspn(name, syntax->folds_to_lower ? G_CSET_a_2_z G_CSET_DIGITS "_"
                                            : G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_");

    if (length > 0 && name[length] == '\0' && !g_ascii_isdigit(name[0]) &&
        !dialect->is_keyword(name, length))
        g_string_append(sql, name);
    else
        append_quoted(sql, name, syntax->name_quote, syntax->has_backslash_names);
}

void
sql_append_string(GString *sql, const Dialect *dialect, const char *text)
{
    append_quoted(sql, text, '\'', dialect->syntax->has_backslash_strings);
}
