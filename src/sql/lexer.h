/* lexer.h: split SQL into tokens. Any text lexes, and every byte is in a token
 * or is white space. No I/O, no state, any thread. */
#pragma once

#include "sql/dialect.h"

typedef enum {
    TOKEN_END,
    TOKEN_COMMENT,
    TOKEN_WORD,
    TOKEN_QUOTED_NAME,
    TOKEN_STRING,
    TOKEN_NUMBER,
    TOKEN_SYMBOL,   /* one byte */
    TOKEN_UNCLOSED, /* a quote that runs to the end */
} TokenKind;

typedef struct {
    TokenKind kind;
    const char *start;
    const char *end;
} Token;

/* The first token at or after @text. */
Token lex_token(const Dialect *dialect, const char *text);
/* The same, passing over comments. */
Token lex_code(const Dialect *dialect, const char *text);

gboolean is_word_byte(char byte);
gboolean token_is_word(Token token, const char *word);
gboolean token_is_symbol(Token token, char symbol);
gboolean token_is_name(Token token);
/* A word's or a quoted name's text, without quotes. */
char *token_name(Token token);
