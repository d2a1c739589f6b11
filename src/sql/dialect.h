/* dialect.h: how one engine's SQL differs, as settings that shared code reads. */
#pragma once

#include "sql/rules.h"
#include "sql/syntax.h"
#include "sql/traits.h"

/* How to say here what other engines say with `foreign`. */
typedef struct {
    const char *foreign; /* a function, or a keyword */
    gboolean is_function;
    const char *native; /* {x} stands for the function's argument */
} Equivalent;

typedef struct {
    const char *name; /* as people know it */
    const Syntax *syntax;
    const Rules *rules;
    const Traits *traits;
    const char *substring; /* the function of (text, start, length) that counts characters */
    /* Whether the word must be quoted to be a name. */
    gboolean (*is_keyword)(const char *word, size_t length);
    const char *idioms;            /* what a model most often gets wrong here, as sentences */
    const Equivalent *equivalents; /* ends with an empty one */
} Dialect;

/* Both quote so that the text stays a name, or a string, whatever it holds. */
void sql_append_name(GString *sql, const Dialect *dialect, const char *name);
void sql_append_string(GString *sql, const Dialect *dialect, const char *text);
