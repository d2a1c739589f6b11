#include "sql/lexer.h"

gboolean
is_word_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || byte == '$' || (guchar)byte >= 0x80;
}

static Token
lex_quoted(TokenKind kind, const char *start, char closer)
{
    const char *at = start + 1;

    for (; (at = strchr(at, closer)) != NULL; at += 2) {
        if (closer == ']' || at[1] != closer)
            return (Token){kind, start, at + 1};
    }
    return (Token){TOKEN_UNCLOSED, start, start + strlen(start)};
}

static Token
lex_number(const char *start)
{
    const char *at = start + strspn(start, G_CSET_DIGITS);

    if (*at == '.')
        at += 1 + strspn(at + 1, G_CSET_DIGITS);
    if ((at[0] == 'e' || at[0] == 'E') && (at[1] == '+' || at[1] == '-') && g_ascii_isdigit(at[2]))
        at += 2;
    while (is_word_byte(*at))
        at++;
    return (Token){TOKEN_NUMBER, start, at};
}

Token
lex_token(const Dialect *dialect, const char *text)
{
    const char *start = text + strspn(text, " \t\r\n\f");
    const char *end = start;

    if (*start == '\0')
        return (Token){TOKEN_END, start, start};
    if (start[0] == '-' && start[1] == '-')
        return (Token){TOKEN_COMMENT, start, start + strcspn(start, "\n")};
    if (start[0] == '/' && start[1] == '*') {
        end = strstr(start + 2, "*/");
        return (Token){TOKEN_COMMENT, start, end ? end + 2 : start + strlen(start)};
    }
    if (*start == '\'')
        return lex_quoted(TOKEN_STRING, start, '\'');
    if (*start == '"' || (*start == '`' && dialect->syntax->has_backtick_names))
        return lex_quoted(TOKEN_QUOTED_NAME, start, *start);
    if (*start == '[' && dialect->syntax->has_bracket_names)
        return lex_quoted(TOKEN_QUOTED_NAME, start, ']');
    if (g_ascii_isdigit(start[0]) || (start[0] == '.' && g_ascii_isdigit(start[1])))
        return lex_number(start);
    while (is_word_byte(*end))
        end++;
    return end > start ? (Token){TOKEN_WORD, start, end} : (Token){TOKEN_SYMBOL, start, start + 1};
}

Token
lex_code(const Dialect *dialect, const char *text)
{
    Token token = lex_token(dialect, text);

    while (token.kind == TOKEN_COMMENT)
        token = lex_token(dialect, token.end);
    return token;
}

gboolean
token_is_word(Token token, const char *word)
{
    const size_t length = (size_t)(token.end - token.start);

    return token.kind == TOKEN_WORD && strlen(word) == length &&
           g_ascii_strncasecmp(token.start, word, length) == 0;
}

gboolean
token_is_symbol(Token token, char symbol)
{
    return token.kind == TOKEN_SYMBOL && *token.start == symbol;
}

gboolean
token_is_name(Token token)
{
    return token.kind == TOKEN_WORD || token.kind == TOKEN_QUOTED_NAME;
}

char *
token_name(Token token)
{
    GString *name;

    if (token.kind != TOKEN_QUOTED_NAME)
        return g_strndup(token.start, (gsize)(token.end - token.start));
    name = g_string_new(NULL);
    for (const char *at = token.start + 1; at < token.end - 1; at++) {
        g_string_append_c(name, *at);
        if (*at == token.end[-1])
            at++;
    }
    return g_string_free(name, FALSE);
}
