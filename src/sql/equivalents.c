#include "sql/equivalents.h"

#include "base/text.h"
#include "sql/lexer.h"
#include "sql/names.h"

#define MAX_ADVICE_BYTES 500
#define MAX_CALL_BYTES 200
/* These mean one thing in every engine that has them. */
#define EXACT_CALLS "YEAR MONTH DAY HOUR QUARTER LEN IFNULL NVL IIF"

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

/* What stands for the call or the keyword at @word, which goes on to @end; or NULL. */
static char *
translate(const Dialect *dialect, Token word, const char **end, const Equivalent **used)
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

    if (entry == NULL || (is_function && (!token_is_symbol(last, ')') || last.start < inside)))
        return NULL;
    argument = g_strstrip(g_strndup(inside, is_function ? (gsize)(last.start - inside) : 0));
    *end = last.end;
    *used = entry;
    return text_fill(entry->native, (const char *[]){"x", argument, NULL});
}

static char *
suggest_for(const Dialect *dialect, Token word)
{
    const char *end = NULL;
    const Equivalent *used = NULL;
    g_autofree char *native = translate(dialect, word, &end, &used);

    return native ? g_strdup_printf("Replace %.*s with %s.", (int)(end - word.start), word.start,
                                    native)
                  : NULL;
}

char *
sql_translate_calls(const Dialect *dialect, const char *sql)
{
    GString *text = g_string_new(NULL);
    const char *copied = sql;
    Token before = {TOKEN_END, sql, sql};

    for (Token token = lex_code(dialect, sql); token.kind != TOKEN_END;
         before = token, token = lex_code(dialect, MAX(token.end, copied))) {
        const char *end = NULL;
        const Equivalent *used = NULL;
        g_autofree char *native = token.kind == TOKEN_WORD && !token_is_symbol(before, '.')
                                      ? translate(dialect, token, &end, &used)
                                      : NULL;

        /* One that has no place for the arguments is only an example for the model. */
        if (native != NULL && list_has(EXACT_CALLS, used->foreign) && strstr(used->native, "{x}")) {
            g_string_append(g_string_append_len(text, copied, token.start - copied), native);
            copied = end;
        }
    }
    return g_string_free(g_string_append(text, copied), FALSE);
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
