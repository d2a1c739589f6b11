#include "sql/tokens.h"

#include "base/error.h"

#define ENDS_SOURCES "WHERE PREWHERE GROUP HAVING WINDOW QUALIFY ORDER LIMIT UNION INTERSECT EXCEPT"

/* What is known within one pair of brackets. */
typedef struct {
    Token *opener;
    gboolean is_query; /* so FROM is a clause, and not as in EXTRACT(x FROM y) */
    gboolean is_in_from;
} Level;

static void
append_token(Tokens *tokens, Token *token)
{
    const Token last = g_array_index(tokens->storage, Token, tokens->storage->len - 1);

    /* In t.2fa, the dot starts no number. */
    if (tokens->dialect->syntax->has_digit_names && token_is_name(last) &&
        last.end == token->start && *token->start == '.' && token->end > token->start + 1) {
        const Token dot = {TOKEN_SYMBOL, token->start, token->start + 1};

        g_array_append_val(tokens->storage, dot);
        *token = (Token){TOKEN_WORD, dot.end, dot.end};
        while (is_word_byte(*token->end))
            token->end++;
    }
    g_array_append_val(tokens->storage, *token);
}

static void
follow_clause(Level *level, Token *at)
{
    if (token_is_symbol(*at, ',')) {
        at[1].starts_source = level->is_in_from;
    } else if (at->kind != TOKEN_WORD || token_is_field(at)) {
        return;
    } else if (token_is_word(*at, "SELECT") || token_is_one_of(*at, ENDS_SOURCES)) {
        level->is_query |= token_is_word(*at, "SELECT");
        level->is_in_from = FALSE;
    } else if (token_is_word(*at, "JOIN") ||
               (level->is_in_from && token_is_word(*at, "STRAIGHT_JOIN"))) {
        level->is_in_from = at[1].starts_source = !token_is_word(at[-1], "ARRAY");
    } else if (token_is_word(*at, "FROM") && !token_is_word(at[-1], "DISTINCT") &&
               (level->is_query || at - 1 == level->opener)) {
        level->is_in_from = at[1].starts_source = TRUE;
    } else if (at->starts_source && token_is_word(*at, "LATERAL")) {
        at[1].starts_source = TRUE;
    }
}

static gboolean
find_structure(Token *first, GError **error)
{
    Level levels[MAX_BRACKET_DEPTH + 1];
    Level *level = levels;

    *level = (Level){NULL, TRUE, FALSE};
    for (Token *at = first; at->kind != TOKEN_END; at++) {
        if (token_is_symbol(*at, '(') || token_is_symbol(*at, '[')) {
            if (level == levels + MAX_BRACKET_DEPTH)
                return fail(error, ERROR_REFUSED, "Write it with less nesting, or with WITH.",
                            "cannot run a statement with brackets nested more than %d deep",
                            MAX_BRACKET_DEPTH);
            at[1].starts_source = at->starts_source && !token_is_one_of(at[1], "WITH VALUES");
            *++level = (Level){at, FALSE, at[1].starts_source};
        } else if ((token_is_symbol(*at, ')') || token_is_symbol(*at, ']')) && level > levels) {
            level->opener->span = (int)(at - level->opener);
            at->span = -level->opener->span;
            level--;
        } else {
            at->starts_source = at->starts_source && !token_is_word(*at, "SELECT");
            follow_clause(level, at);
        }
    }
    return TRUE;
}

Tokens *
tokens_read(const Dialect *dialect, const char *sql, GError **error)
{
    g_autoptr(Tokens) tokens = g_new0(Tokens, 1);
    Token token = {TOKEN_END, sql, sql};
    Token *first;

    *tokens = (Tokens){dialect, sql, .storage = g_array_sized_new(FALSE, FALSE, sizeof token, 128)};
    for (int i = 0; i < TOKEN_MARGIN; i++)
        g_array_append_val(tokens->storage, token);
    for (token = lex_code(dialect, sql); token.kind != TOKEN_END;
         token = lex_code(dialect, token.end))
        append_token(tokens, &token);
    tokens->count = tokens->storage->len - TOKEN_MARGIN;
    for (int i = 0; i < TOKEN_MARGIN; i++)
        g_array_append_val(tokens->storage, token);
    tokens->first = first = &g_array_index(tokens->storage, Token, TOKEN_MARGIN);
    return find_structure(first, error) ? g_steal_pointer(&tokens) : NULL;
}

void
tokens_free(Tokens *tokens)
{
    g_array_unref(tokens->storage);
    g_free(tokens);
}

static gboolean
matches_item(Token token, const char *item, size_t length)
{
    if (*item == '?')
        return token_is_name(token);
    if (*item == '\'')
        return token.kind == TOKEN_STRING;
    if (*item == '$')
        return token.kind == TOKEN_END || token_is_symbol(token, ';');
    return (token.kind == TOKEN_WORD || token.kind == TOKEN_SYMBOL) &&
           (size_t)(token.end - token.start) == length &&
           g_ascii_strncasecmp(token.start, item, length) == 0;
}

gboolean
tokens_match(const Token *at, const char *pattern)
{
    /* Most calls end here. */
    if (g_ascii_isalpha(*pattern) && (*at->start | 0x20) != (*pattern | 0x20))
        return FALSE;
    for (; *pattern != '\0'; at += at->kind != TOKEN_END) {
        const gboolean is_negated = *pattern == '!';
        const char *item = pattern + is_negated;
        const size_t length = strcspn(item, " ");

        if (matches_item(*at, item, length) == is_negated)
            return FALSE;
        pattern = item + length + (item[length] == ' ');
    }
    return TRUE;
}

int
pattern_length(const char *pattern)
{
    int length = 1;

    for (; *pattern != '\0'; pattern++)
        length += *pattern == ' ';
    return length;
}

gboolean
token_is_field(const Token *at)
{
    return token_is_symbol(at[-1], '.') && at[-1].end == at->start;
}

NameKey
token_key(Token token)
{
    g_autofree char *name = NULL;

    if (token.kind == TOKEN_WORD)
        return name_key(token.start, token.end - token.start);
    name = token_name(token);
    return name_key(name, -1);
}
