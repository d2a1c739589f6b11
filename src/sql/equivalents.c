#include "sql/equivalents.h"

#include "base/text.h"
#include "sql/lexer.h"

#define MAX_ADVICE_BYTES 500
#define MAX_CALL_BYTES 200

static const Equivalent *
find_equivalent(const Dialect *dialect, Token word, gboolean is_function)
{
    for (const Equivalent *entry = dialect->equivalents; entry->foreign != NULL; entry++) {
        if (entry->is_function == is_function && token_is_word(word, entry->foreign))
            return entry;
    }
    return NULL;
}

/* The bracket that closes @open, or where the search was given up. */
static Token
find_close(const Dialect *dialect, Token open)
{
    Token token = open;

    for (int depth = 1;
         depth > 0 && token.kind != TOKEN_END && token.end - open.end < MAX_CALL_BYTES;) {
        token = lex_code(dialect, token.end);
        depth += token_is_symbol(token, '(') - token_is_symbol(token, ')');
    }
    return token;
}

static char *
suggest_for(const Dialect *dialect, Token word)
{
    const Token open = lex_code(dialect, word.end);
    const gboolean is_function = token_is_symbol(open, '(');
    /* EXTRACT(YEAR FROM x) is YEAR(x). */
    const gboolean is_extract = is_function && token_is_word(word, "EXTRACT");
    const Token name = is_extract ? lex_code(dialect, open.end) : word;
    const Equivalent *entry = find_equivalent(dialect, name, is_function);
    const char *inside = is_extract ? lex_code(dialect, name.end).end : open.end;
    const Token last = entry && is_function ? find_close(dialect, open) : word;
    g_autofree char *argument = NULL;
    g_autofree char *native = NULL;

    if (entry == NULL || (is_function && (!token_is_symbol(last, ')') || last.start < inside)))
        return NULL;
    argument = g_strstrip(g_strndup(inside, is_function ? (gsize)(last.start - inside) : 0));
    native = text_fill(entry->native, (const char *[]){"x", argument, NULL});
    return g_strdup_printf("Replace %.*s with %s.", (int)(last.end - word.start), word.start,
                           native);
}

char *
sql_suggest_equivalents(const Dialect *dialect, const char *sql)
{
    GString *advice = g_string_new(NULL);

    for (Token token = lex_code(dialect, sql);
         token.kind != TOKEN_END && advice->len < MAX_ADVICE_BYTES;
         token = lex_code(dialect, token.end)) {
        g_autofree char *sentence = token.kind == TOKEN_WORD ? suggest_for(dialect, token) : NULL;

        if (sentence != NULL && strstr(advice->str, sentence) == NULL)
            g_string_append_printf(advice, "%s%s", advice->len > 0 ? " " : "", sentence);
    }
    return g_string_free(advice, FALSE);
}
