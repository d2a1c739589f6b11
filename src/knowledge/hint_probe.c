#include "knowledge/hint_probe.h"

#include "base/text.h"
#include "sql/lexer.h"

/* The end of the gap that a writer left at @at for the model to fill: "...", "…", "?", ":start",
 * "{start}" or "<start>". NULL for anything else. */
static const char *
skip_gap(const char *at, const char *start)
{
    const char *end = at + 1;

    if (g_str_has_prefix(at, "...") || g_str_has_prefix(at, "…"))
        return at + 3;
    if (*at == '?')
        return end;
    if (*at == '{')
        return end + strcspn(end, "}") + strspn(end + strcspn(end, "}"), "}");
    while (is_word_byte(*end))
        end++;
    if (end == at + 1)
        return NULL;
    if (*at == ':' && (at == start || at[-1] != ':'))
        return end;
    return *at == '<' && *end == '>' ? end + 1 : NULL;
}

char *
hint_probe_new(const Dialect *dialect, const char *hint, const char *tables)
{
    const Token first = lex_code(dialect, hint);
    g_autoptr(GString) sql = g_string_new(token_is_one_of(first, "SELECT WITH") ? "" : "SELECT ");
    const char *copied = hint;
    gboolean has_source = FALSE;
    gboolean has_limit = FALSE;
    gboolean has_qualifier = FALSE;
    int depth = 0;

    for (Token token = first; token.kind != TOKEN_END && !token_is_symbol(token, ';');
         token = lex_code(dialect, copied)) {
        const char *gap_end = skip_gap(token.start, hint);

        depth += token_is_symbol(token, '(') - token_is_symbol(token, ')');
        has_source = has_source || (depth == 0 && token_is_word(token, "FROM"));
        has_limit = has_limit || (depth == 0 && token_is_word(token, "LIMIT"));
        has_qualifier = has_qualifier || (gap_end == NULL && token_is_symbol(token, '.'));
        g_string_append_len(sql, copied, (gap_end ? token.start : token.end) - copied);
        g_string_append(sql, gap_end ? " NULL " : "");
        copied = gap_end ? gap_end : token.end;
    }
    /* A bare expression's qualifiers may be aliases that only its writer knows. */
    if (!has_source && (text_is_empty(tables) || has_qualifier))
        return NULL;
    return g_strconcat(sql->str, has_source ? "" : " FROM ", has_source ? "" : tables,
                       has_limit ? "" : " LIMIT 0", NULL);
}
