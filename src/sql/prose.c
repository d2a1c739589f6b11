#include "sql/prose.h"

#include "sql/statement.h"

/* Outside brackets, SQL puts at most a name and its alias side by side. */
#define WORDS_THAT_MAKE_PROSE 3

/* A line that starts or ends with one of these is taken to go on, however it is punctuated. */
#define CLAUSE_WORDS                                                                               \
    "FROM WHERE AND OR NOT GROUP ORDER BY HAVING LIMIT OFFSET JOIN LEFT INNER ON UNION EXCEPT "    \
    "INTERSECT"

gboolean
is_fence(const char *at)
{
    return strncmp(at, FENCE, strlen(FENCE)) == 0;
}

gboolean
has_line_break(const char *start, const char *end)
{
    return memchr(start, '\n', (size_t)(end - start)) != NULL;
}

/* Whether the rest of the line reads as a sentence or a heading. */
static gboolean
is_prose(const Dialect *dialect, const char *text)
{
    Token token = lex_token(dialect, text);
    Token last = token;
    int plain_words = 0;
    int depth = 0;

    for (; token.kind != TOKEN_END && !is_fence(token.start);
         last = token, token = lex_token(dialect, token.end)) {
        if (token.start > last.start && has_line_break(last.end, token.start))
            break;
        if (token_is_symbol(token, ';'))
            return FALSE;
        depth += token_is_symbol(token, '(') - token_is_symbol(token, ')');
        if (token.kind != TOKEN_WORD || depth > 0 ||
            dialect->is_keyword(token.start, (size_t)(token.end - token.start)))
            plain_words = 0;
        else if (++plain_words == WORDS_THAT_MAKE_PROSE)
            return TRUE;
    }
    /* A quote left open here is an apostrophe. */
    return (last.kind == TOKEN_SYMBOL && strchr(".:!?", *last.start) != NULL && last.start > text &&
            !g_ascii_isspace(last.start[-1]) && last.start[-1] != '=') ||
           (last.kind == TOKEN_UNCLOSED && last.start > text && g_ascii_isalpha(last.start[-1]));
}

gboolean
starts_statement(const Dialect *dialect, const char *text)
{
    Token verb = lex_code(dialect, text);
    Token next;

    while (token_is_symbol(verb, '('))
        verb = lex_code(dialect, verb.end);
    next = lex_code(dialect, verb.end);
    if (verb_of_token(verb) == NULL || next.kind == TOKEN_END || token_is_symbol(next, ':') ||
        token_is_symbol(next, ','))
        return FALSE;
    if (token_is_word(verb, "WITH")) {
        next = lex_code(dialect, next.end);
        return token_is_word(next, "AS") || token_is_symbol(next, '(') ||
               token_is_word(lex_code(dialect, verb.end), "RECURSIVE");
    }
    return !is_prose(dialect, verb.start);
}

gboolean
has_from(const Dialect *dialect, const char *start, const char *end)
{
    Token token = lex_token(dialect, start);

    while (token.start < end && !token_is_word(token, "FROM"))
        token = lex_token(dialect, token.end);
    return token.start < end;
}

/* Whether a statement can have ended between these two, on different lines. */
static gboolean
is_break(const Dialect *dialect, Token before, Token after)
{
    if (token_is_one_of(before, CLAUSE_WORDS) || token_is_one_of(after, CLAUSE_WORDS) ||
        (before.kind == TOKEN_SYMBOL && strchr(",=<>+-/|", *before.start) != NULL))
        return FALSE;
    return strchr("#~", *after.start) != NULL || strncmp(after.start, "**", 2) == 0 ||
           is_prose(dialect, after.start);
}

const char *
find_bare_end(const Dialect *dialect, const char *start)
{
    Token last = {TOKEN_END, start, start};
    int depth = 0;

    for (Token token = lex_token(dialect, start); token.kind != TOKEN_END;
         token = lex_token(dialect, last.end)) {
        if (is_fence(token.start) || strncmp(token.start, "</", 2) == 0 ||
            (depth <= 0 && has_line_break(last.end, token.start) && is_break(dialect, last, token)))
            break;
        if (token_is_symbol(last, ';') && !starts_statement(dialect, last.end) &&
            !(token_is_one_of(token, CLAUSE_WORDS) && !is_prose(dialect, token.start)))
            break;
        last = token;
        depth += token_is_symbol(token, '(') - token_is_symbol(token, ')');
    }
    /* A query can be the end of a sentence. */
    return last.end - (last.kind != TOKEN_COMMENT && has_from(dialect, start, last.end) &&
                       last.end[-1] == '.');
}
