#include "sql/lexer.h"

#include "sql/names.h"

gboolean
is_word_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || byte == '$' || (guchar)byte >= 0x80;
}

static Token
unclosed(const char *start)
{
    return (Token){TOKEN_UNCLOSED, start, start + strlen(start)};
}

/* @quote is the opening one, which may follow a prefix at @start. */
static Token
lex_quoted(TokenKind kind, const char *start, const char *quote, gboolean has_backslash)
{
    const char closer = (char)(*quote == '[' ? ']' : *quote);
    const char stops[] = {closer, has_backslash ? '\\' : '\0', '\0'};

    for (const char *at = quote + 1; (at = strpbrk(at, stops)) != NULL; at += 2) {
        if (*at == closer && (closer == ']' || at[1] != closer))
            return (Token){kind, start, at + 1};
        if (at[1] == '\0')
            break;
    }
    return unclosed(start);
}

/* The quote that continues, on a later line, the string that ends at @end; or NULL. */
static const char *
find_continuation(const char *end)
{
    gboolean has_line_end = FALSE;

    for (;; end++) {
        if (end[0] == '-' && end[1] == '-')
            end += strcspn(end, "\r\n");
        if (*end == '\0' || strchr(" \t\f\v\r\n", *end) == NULL)
            return has_line_end && *end == '\'' ? end : NULL;
        has_line_end |= *end == '\r' || *end == '\n';
    }
}

/* Its later parts keep its escapes, so they are one token with it. */
static Token
lex_escape_string(const char *start)
{
    Token token;

    for (const char *quote = start + 1; quote != NULL; quote = find_continuation(token.end))
        token = lex_quoted(TOKEN_STRING, start, quote, TRUE);
    return token;
}

/* The length of the $tag$ at @start, or 0. */
static size_t
dollar_tag_length(const char *start)
{
    const char *at = start + 1;

    while (is_word_byte(*at) && *at != '$')
        at++;
    return *start == '$' && *at == '$' && !g_ascii_isdigit(start[1]) ? (size_t)(at + 1 - start) : 0;
}

static Token
lex_dollar_string(const char *start)
{
    const size_t length = dollar_tag_length(start);
    g_autofree char *tag = g_strndup(start, length);
    const char *end = strstr(start + length, tag);

    return end ? (Token){TOKEN_STRING, start, end + length} : unclosed(start);
}

static Token
lex_block_comment(const Syntax *syntax, const char *start)
{
    const char *at = start + 2;

    for (int depth = 1; *at != '\0' && depth > 0; at++) {
        const gboolean opens = syntax->has_nested_comments && at[0] == '/' && at[1] == '*';

        if (opens || (at[0] == '*' && at[1] == '/')) {
            depth += opens ? 1 : -1;
            at++;
        }
    }
    return (Token){TOKEN_COMMENT, start, at};
}

static gboolean
starts_line_comment(const Syntax *syntax, const char *at)
{
    if (at[0] == '-' && at[1] == '-')
        return !syntax->dash_comments_need_space || at[2] == ' ' || g_ascii_iscntrl(at[2]);
    return (at[0] == '#' && syntax->has_hash_comments) ||
           (at[0] == '/' && at[1] == '/' && syntax->has_slash_comments);
}

/* Where the number proper ends; letters may follow it. */
static const char *
number_end(const char *start)
{
    const char *at = start + strspn(start, G_CSET_DIGITS "_");

    if (start[0] == '0' && start[1] != '\0' && strchr("xXbBoO", start[1]) != NULL &&
        g_ascii_isxdigit(start[2]))
        return start + 2 + strspn(start + 2, G_CSET_DIGITS "abcdefABCDEF_");
    if (*at == '.')
        at += 1 + (g_ascii_isdigit(at[1]) ? strspn(at + 1, G_CSET_DIGITS "_") : 0);
    if (*at == 'e' || *at == 'E') {
        const char *digits = at + 1 + (at[1] == '+' || at[1] == '-');

        if (g_ascii_isdigit(*digits))
            at = digits + strspn(digits, G_CSET_DIGITS "_");
    }
    return at;
}

static Token
lex_number(const Syntax *syntax, const char *start)
{
    const char *proper_end = number_end(start);
    const char *end = proper_end;

    while (is_word_byte(*end))
        end++;
    if (end == proper_end)
        return (Token){TOKEN_NUMBER, start, end};
    return (Token){syntax->has_digit_names && start + strspn(start, G_CSET_DIGITS "_") == proper_end
                       ? TOKEN_WORD
                       : TOKEN_GLUED,
                   start, end};
}

static const char *
skip_space(const Syntax *syntax, const char *text)
{
    text += strspn(text, " \t\r\n\f");
    while (syntax->skips_byte_order_marks && strncmp(text, "\xEF\xBB\xBF", 3) == 0)
        text += 3 + strspn(text + 3, " \t\r\n\f");
    return text;
}

Token
lex_token(const Dialect *dialect, const char *text)
{
    const Syntax *syntax = dialect->syntax;
    const char *start = skip_space(syntax, text);
    const char *end = start;

    if (*start == '\0')
        return (Token){TOKEN_END, start, start};
    if (starts_line_comment(syntax, start))
        return (Token){TOKEN_COMMENT, start, start + strcspn(start, syntax->line_ends)};
    if (start[0] == '/' && start[1] == '*')
        return lex_block_comment(syntax, start);
    if (*start == '\'' || (*start == '"' && syntax->has_double_quoted_strings))
        return lex_quoted(TOKEN_STRING, start, start, syntax->has_backslash_strings);
    if (syntax->has_escape_strings && (*start == 'e' || *start == 'E') && start[1] == '\'')
        return lex_escape_string(start);
    if (*start == '$' && syntax->has_dollar_strings && dollar_tag_length(start) > 0)
        return lex_dollar_string(start);
    if (*start == '"' || (*start == '`' && syntax->has_backtick_names) ||
        (*start == '[' && syntax->has_bracket_names))
        return lex_quoted(TOKEN_QUOTED_NAME, start, start, syntax->has_backslash_names);
    if (g_ascii_isdigit(start[0]) || (start[0] == '.' && g_ascii_isdigit(start[1])))
        return lex_number(syntax, start);
    /* Where dollars quote, they start no name: $1$a$ is a placeholder, then a string. */
    while (is_word_byte(*end) && !(*start == '$' && syntax->has_dollar_strings))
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
token_is_one_of(Token token, const char *words)
{
    const size_t length = (size_t)(token.end - token.start);
    char word[32];

    if (token.kind != TOKEN_WORD || length >= sizeof word)
        return FALSE;
    for (size_t i = 0; i < length; i++)
        word[i] = g_ascii_toupper(token.start[i]);
    word[length] = '\0';
    return list_has(words, word);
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

gboolean
token_is_plain_number(Token token)
{
    const char *at = token.start;

    while (at < token.end && strchr(G_CSET_DIGITS ".eE+-", *at) != NULL)
        at++;
    return token.kind == TOKEN_NUMBER && at == token.end;
}

char *
token_name(Token token)
{
    const size_t tag = token.kind == TOKEN_STRING ? dollar_tag_length(token.start) : 0;
    GString *name;

    if (token.kind != TOKEN_QUOTED_NAME && token.kind != TOKEN_STRING)
        return g_strndup(token.start, (gsize)(token.end - token.start));
    if (tag > 0)
        return g_strndup(token.start + tag, (gsize)(token.end - token.start) - 2 * tag);
    name = g_string_new(NULL);
    for (const char *at = token.start + 1 + g_ascii_isalpha(*token.start); at < token.end - 1;
         at++) {
        g_string_append_c(name, *at);
        if (*at == token.end[-1] && at[1] == *at)
            at++;
    }
    return g_string_free(name, FALSE);
}
