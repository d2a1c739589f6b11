#include "db/sqlite/declaration.h"

#include "db/sqlite/connection.h"
#include "sql/lexer.h"

static Token
after(Token token)
{
    return lex_code(&SQLITE_DIALECT, token.end);
}

/* @token itself, unless it opens a bracket: then the one that closes it. */
static Token
skip_brackets(Token token)
{
    for (int depth = token_is_symbol(token, '('); depth > 0 && token.kind != TOKEN_END;) {
        token = after(token);
        depth += token_is_symbol(token, '(') - token_is_symbol(token, ')');
    }
    return token;
}

/* The bracket that opens the columns or arguments, and in @before the word in front of it. */
static Token
find_list(const char *sql, Token *before)
{
    Token token = lex_code(&SQLITE_DIALECT, sql);

    for (*before = token; token.kind != TOKEN_END && !token_is_symbol(token, '(');) {
        *before = token;
        token = after(token);
    }
    return token;
}

static gboolean
is_in_list(Token token)
{
    return token.kind != TOKEN_END && !token_is_symbol(token, ')');
}

void
declaration_read_expressions(Table *table, const char *sql)
{
    Token name;
    guint index = 0;

    for (Token token = after(find_list(sql, &name));
         is_in_list(token) && index < table->columns->len; token = after(skip_brackets(token))) {
        const Token open = after(token);
        Column *column = table->columns->pdata[index];

        if (token_is_word(token, "AS") && token_is_symbol(open, '(') && !column->expression)
            column->expression = g_utf8_make_valid(open.end, skip_brackets(open).start - open.end);
        index += token_is_symbol(token, ',');
    }
}

/* A module takes a name in any kind of quotes. */
static char *
argument_text(Token token)
{
    g_autofree char *name = NULL;

    if (token.kind == TOKEN_STRING)
        token.kind = TOKEN_QUOTED_NAME;
    name = token_is_name(token) ? token_name(token) : NULL;
    return schema_text(name);
}

char *
declaration_source_table(const char *sql)
{
    Token module;
    Token token = after(find_list(sql, &module));
    g_autofree char *module_name = argument_text(module);

    if (module_name != NULL && (g_ascii_strcasecmp(module_name, "fts5vocab") == 0 ||
                                g_ascii_strcasecmp(module_name, "fts4aux") == 0))
        return argument_text(token);
    for (; is_in_list(token); token = after(skip_brackets(token))) {
        if (token_is_word(token, "content") && token_is_symbol(after(token), '='))
            return argument_text(after(after(token)));
    }
    return NULL;
}
