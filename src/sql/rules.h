/* rules.h: what the guard must know about each engine's SQL.
 *
 * A list is words with a space between them. Lists of keywords are in capitals, and lists of
 * names in lower case; see list_matches() for stars. */
#pragma once

#include <glib.h>

/* Tokens that make a statement more than a read, wherever they stand. */
typedef struct {
    const char *pattern; /* for tokens_match() */
    const char *what;    /* completes "cannot run"; NULL excuses these tokens from later phrases */
    gboolean is_write;
    gboolean is_plain_in_bodies; /* a function's body uses it for its own variables */
} Phrase;

typedef struct {
    const char *names;
    const char *reason;    /* completes "it" */
    gboolean reads_unseen; /* so what it gave a materialized view may be hidden too */
} UnsafeFunctions;

/* A system table that holds credentials, or values from other tables or sessions. */
typedef struct {
    const char *schema;
    const char *names;
    const char *columns;       /* that are hidden; NULL refuses the whole table */
    const char *plain_columns; /* the others, where t.x could else be a function of the row */
} SecretTables;

typedef struct {
    /* Who reads the statement. */
    gboolean has_authorizer; /* the engine itself reports every action of a statement */
    gboolean has_own_tree;   /* libpg_query is this engine's parser */
    const struct Respelling *respellings; /* that bring its own forms into libpg_query's grammar */

    /* What is refused. Arrays end with an empty item. */
    const char *shown_things; /* what may follow SHOW; NULL for anything */
    const Phrase *phrases;
    const UnsafeFunctions *unsafe_functions;
    const char *harmless_functions; /* though the engine calls them volatile */
    const char *table_functions;    /* all that FROM may call; NULL for no such limit */
    const char *lookup_functions;   /* read the table that their first argument names */
    const SecretTables *secret_tables;
    const char *private_schemas;
    const char *public_tables; /* within those, as schema.table */

    /* Where its lexer could differ from ours. */
    gboolean runs_comments;       /* those that start with ! or M!, and hints */
    gboolean has_versioned_lexer; /* releases disagree on nested comments, $ and non-ASCII text */

    /* How a name can reach a value. */
    gboolean names_keep_case;
    gboolean has_row_values;     /* a table's name is its whole row, and t.f may call f(t) */
    gboolean has_ordered_with;   /* without RECURSIVE, a WITH query sees only earlier ones */
    gboolean plans_quote_values; /* EXPLAIN puts the values of a single row into conditions */
    gboolean takes_strings_as_names;
    gboolean takes_table_after_in;
    gboolean takes_table_in_brackets; /* IN (t) */
    const char *key_aliases;          /* other names of a primary key */
    const char *star_words;           /* reach columns without naming them */
    const char *call_words;           /* are followed by a function's bare name */
} Rules;

extern const Rules SQLITE_RULES;
extern const Rules POSTGRES_RULES;
extern const Rules MYSQL_RULES;
extern const Rules CLICKHOUSE_RULES;
