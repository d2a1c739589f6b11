/* tokens.h: a statement's tokens without its comments, for code that looks at neighbours. */
#pragma once

#include "sql/lexer.h"
#include "sql/names.h"

#define MAX_BRACKET_DEPTH 200
/* This many TOKEN_END stand before the first token and after the last. */
#define TOKEN_MARGIN 4

typedef struct {
    const Dialect *dialect;
    const char *sql; /* not owned */
    const Token *first;
    guint count;
    GArray *storage;
} Tokens;

/* Fails past MAX_BRACKET_DEPTH. */
Tokens *tokens_read(const Dialect *dialect, const char *sql, GError **error);
void tokens_free(Tokens *tokens);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tokens, tokens_free)

/* Whether @pattern starts at @at. Its items, between spaces, are a word, a symbol, "?" for any
 * name, "'" for any string or "$" for the end of a statement; "!" before one asks for anything
 * else. */
gboolean tokens_match(const Token *at, const char *pattern);
int pattern_length(const char *pattern);
/* A word after a dot is a name, even if it is a keyword. */
gboolean token_is_field(const Token *at);
NameKey token_key(Token token);
