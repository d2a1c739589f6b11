/* trial.h: what the files of the guard share while they judge one statement, view or function. */
#pragma once

#include "base/error.h"
#include "db/engine.h"
#include "guard/guard.h"
#include "sql/tree.h"

#define LIST_FUNCTION_HINT "Answer without it. If it is safe here, list it in allow_functions."
/* Views within views, and functions within functions. */
#define MAX_DEFINITION_DEPTH 64

/* What the guard knows about a table. */
typedef struct {
    Table *table;
    Standing standing;
    char *refusal; /* why nothing may read it, as a clause; or NULL */
    gboolean has_hidden;
    gboolean computes_from_hidden; /* reading it evaluates something over a hidden value */
    const SecretTables *secrets;   /* of a system table, whose columns are only partly known */
    gboolean is_settled;
} Entry;

struct Guard {
    Schema *schema;
    const Dialect *dialect;
    const Rules *rules;
    const Policy *policy;
    GPtrArray *entries;
    GHashTable *tables;   /* a name's key to an array of Entry */
    GHashTable *routines; /* a name's key to an array of Routine */
    GPtrArray *operators; /* the names of the routines that are operators */
    guint unlisted_count;
    gboolean hides_any; /* of the user's columns */
};

typedef struct {
    const Guard *guard;
    int depth;              /* of definitions that were followed; 0 in the statement itself */
    gboolean is_in_view;    /* whose hidden outputs are marked, not refused */
    gboolean is_stored;     /* a materialized view, which ran its functions earlier */
    gboolean trusts_opaque; /* within an operator that every statement uses */
    GHashTable *judged;     /* routines, so that each is followed once */
} Trial;

static inline void
trial_clear(Trial *trial)
{
    g_clear_pointer(&trial->judged, g_hash_table_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trial, trial_clear)

/* How a query uses hidden columns. */
typedef struct {
    const char *use;   /* one that it names or depends on; or NULL */
    gboolean is_guess; /* there was no tree, and it only might */
    Mask mask;         /* those that reach its result */
    gboolean handles_hidden;
    gboolean reads_computed; /* a view or a column that evaluates something over one */
} Lineage;

static inline void
lineage_clear(Lineage *lineage)
{
    mask_clear(&lineage->mask);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lineage, lineage_clear)

/* guard.c: the whole judgement of one query. */
gboolean judge_query(Trial *trial, const char *sql, Lineage *lineage, GError **error);

/* screen.c: is it one read, going by its tokens? */
gboolean screen_statement(const Tokens *tokens, GError **error);
/* @is_dynamic is set when the body builds SQL, or calls a procedure. */
gboolean screen_body(const Tokens *tokens, gboolean *is_dynamic, GError **error);
/* Refuses by the statement's verb if it has an unsafe one, and else as @otherwise. */
gboolean refuse_statement(const Tokens *tokens, const char *otherwise, GError **error);

/* inspect.c: the same, going by the engine's own tree. */
gboolean inspect_tree(const Tree *tree, GError **error);

/* calls.c: may it call what it calls? */
gboolean judge_calls_in_tree(Trial *trial, const Tree *tree, GError **error);
gboolean judge_calls_in_tokens(Trial *trial, const Tokens *tokens, GError **error);

/* routines.c */
gboolean judge_routine(Trial *trial, const Routine *routine, GError **error);

/* tables.c: the entries that a name may mean; never NULL. @schema may be NULL. */
GPtrArray *find_tables(const Trial *trial, const char *schema, const char *name);
/* The same for the name at @at, erring towards more; NULL when there is none. */
GPtrArray *find_tables_at(const Trial *trial, const Token *at);
gboolean entry_is_guarded(const Trial *trial, const Entry *entry);
gboolean check_entry(const Trial *trial, const Entry *entry, GError **error);
gboolean check_schema(const Trial *trial, const char *schema, const char *name, GError **error);

/* marks.c: fills in an entry, and first those that it depends on. */
void settle_entry(const Guard *guard, Entry *entry, int depth);

/* reach.c: @tree is the engine's own, or NULL. */
gboolean judge_columns(const Trial *trial, const Tokens *tokens, const Tree *tree, Lineage *lineage,
                       GError **error);

/* lineage.c: the set of the "fields" nodes, as of t.x, that surely name a column. */
GHashTable *find_sure_columns(const Trial *trial, const Tree *tree);
/* @suspects, which only a rewritten tree needs, maps hidden columns' keys to their sources. */
gboolean trace_lineage(const Trial *trial, const Tree *tree, GHashTable *suspects, Lineage *lineage,
                       GError **error);
