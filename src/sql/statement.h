/* statement.h: what a statement sets out to do, read from its tokens.
 *
 * This words refusals and finds SQL in prose. It never decides that a statement
 * may run: the guard does. */
#pragma once

#include "sql/lexer.h"

typedef enum {
    EFFECT_READ,
    EFFECT_WRITE,   /* changes data or schema */
    EFFECT_SESSION, /* transactions, settings, files */
} Effect;

typedef struct {
    const char *name;
    Effect effect;
} Verb;

/* NULL unless a statement can start with @token. */
const Verb *verb_of_token(Token token);
/* Looks past WITH and EXPLAIN, in every statement of @sql, for a verb that does more
 * than read. A write comes before any other; NULL if there is none. */
const Verb *sql_find_unsafe_verb(const Dialect *dialect, const char *sql);
gboolean sql_changes_data(const Dialect *dialect, const char *sql);
/* Equal for statements that differ only in spacing, comments, case or a last semicolon. */
char *sql_normalize(const Dialect *dialect, const char *sql);
