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
    TOKEN_GLUED,    /* a number with letters after it, which engines split differently */
    TOKEN_SYMBOL,   /* one byte */
    TOKEN_UNCLOSED, /* a quote that runs to the end */
} TokenKind;

typedef struct {
    TokenKind kind;
    const char *start;
    const char *end;
    /* Set by tokens_read(), which sees the neighbours. */
    int span;               /* tokens from a bracket to its partner; 0 without one */
    gboolean starts_source; /* stands where FROM takes a table */
} Token;

/* The first token at or after @text. */
Token lex_token(const Dialect *dialect, const char *text);
/* The same, passing over comments. */
Token lex_code(const Dialect *dialect, const char *text);

gboolean is_word_byte(char byte);
gboolean token_is_word(Token token, const char *word);
/* @words are in capitals, with spaces between them. */
gboolean token_is_one_of(Token token, const char *words);
gboolean token_is_symbol(Token token, char symbol);
gboolean token_is_name(Token token);
/* In decimal digits, without underscores. */
gboolean token_is_plain_number(Token token);
/* The text of a word, a quoted name or a string, without quotes. Backslashes are kept. */
char *token_name(Token token);
