/* syntax.h: how each engine cuts text into tokens. The guard relies on these being exact for
 * the session that the engine's connector sets up. */
#pragma once

#include <glib.h>

typedef struct {
    char name_quote;         /* the one that askdb writes */
    gboolean folds_to_lower; /* a name with a capital must be quoted */
    gboolean has_backtick_names;
    gboolean has_bracket_names;
    gboolean has_digit_names;           /* 2fa is a name */
    gboolean has_double_quoted_strings; /* and so no double-quoted names */
    gboolean has_backslash_strings;
    gboolean has_backslash_names;
    gboolean has_escape_strings; /* E'\n' */
    gboolean has_dollar_strings; /* $tag$text$tag$ */
    gboolean has_nested_comments;
    gboolean has_hash_comments;
    gboolean has_slash_comments;       /* // */
    gboolean dash_comments_need_space; /* 1--1 is a subtraction */
    gboolean skips_byte_order_marks;
    const char *line_ends; /* of a comment */
} Syntax;

extern const Syntax SQLITE_SYNTAX;
/* With standard_conforming_strings on. */
extern const Syntax POSTGRES_SYNTAX;
/* Without ANSI_QUOTES, NO_BACKSLASH_ESCAPES or another engine's sql_mode, in utf8mb4. */
extern const Syntax MYSQL_SYNTAX;
extern const Syntax CLICKHOUSE_SYNTAX;
