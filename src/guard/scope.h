/* scope.h: the rows that a part of a query can see, and which of their columns are hidden.
 *
 * PostgreSQL's names are resolved as it resolves them, since one that is no column there is a whole
 * row or a call. Other engines differ on what a name means, so every meaning counts. */
#pragma once

#include "guard/trial.h"

/* More than any engine returns. */
#define MAX_OUTPUTS 20000

typedef struct {
    const char *name;   /* NULL when the engine chooses it */
    const char *source; /* the hidden column that it comes from, or NULL */
    gboolean is_outside_star;
} Output;

typedef struct {
    GArray *outputs;
    gboolean is_uncertain; /* it may have other columns, or another order */
} Relation;

typedef struct {
    const char *alias; /* either may be NULL */
    const char *table;
    Relation *relation;
    gboolean is_outside_star;
} Source;

typedef struct {
    const char *name;
    const Node *node;
    const Relation *relation;   /* NULL until its query is traced */
    const Relation *first_rows; /* before that, the left side of its recursive UNION; or NULL */
    gboolean reads_itself;
    gboolean is_read_ahead; /* by an earlier one, or before its first rows were known */
} NamedQuery;

typedef struct Scope {
    const struct Scope *outer;
    GArray *sources;
    guint first_visible;   /* of the sources */
    GArray *named_queries; /* of WITH; or NULL */
    gboolean is_recursive;
    const char *window_source; /* a hidden column that the WINDOW clause uses */
    gboolean merges_columns;   /* USING or NATURAL */
} Scope;

/* One pass over a tree. */
typedef struct {
    const Trial *trial;
    const Rules *rules;
    GHashTable *suspects;
    GHashTable *sure_columns; /* to fill; or NULL */
    GPtrArray *relations;     /* owns them all */
    const char *use;          /* the last hidden column that was depended on */
    guint use_count;
    gboolean passes_hidden; /* a star carried one */
    const char *lost_track; /* one that may have gone anywhere */
    gint64 steps_left;
    GError *failure;
} Walk;

void scope_clear(Scope *scope);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scope, scope_clear)

/* Does nothing for NULL. */
void walk_use(Walk *walk, const char *source);
/* FALSE once the walk has failed, or has taken too long. */
gboolean walk_spend(Walk *walk, guint steps);

Relation *relation_new(Walk *walk);
void relation_free(void *relation);
Output *relation_at(const Relation *relation, guint index);
void relation_add(Relation *relation, const char *name, const char *source);
/* With @as_star, only what a star gives. */
void relation_extend(Walk *walk, Relation *relation, const Relation *other, gboolean as_star);
void relation_add_table(Walk *walk, Relation *relation, const Entry *entry);
/* The source of any hidden column of it, or NULL. */
const char *relation_find_hidden(Walk *walk, const Relation *relation);
guint relation_count_hidden(const Relation *relation);
gboolean relation_may_have(Walk *walk, const Relation *relation, const char *name);
/* A copy under the names in @list, a tree's. Renaming a hidden column uses it. */
Relation *relation_rename(Walk *walk, const Relation *relation, const Node *list);

Source *scope_source(const Scope *scope, guint index);
/* Each notes a use, if it is one. */
void scope_use_name(Walk *walk, const Scope *scope, const char *name);
void scope_use_plain_name(Walk *walk, const Scope *scope, const char *name);
void scope_use_column(Walk *walk, const Scope *scope, const Node *fields);
/* The same for a name that is not taken as a whole row. TRUE if it surely is a column. */
gboolean scope_use_column_name(Walk *walk, const Scope *scope, const char *name);
/* What * or t.* gives. */
void scope_expand_star(Walk *walk, const Scope *scope, const Node *fields, Relation *relation);

/* lineage.c */
Relation *trace_select(Walk *walk, const Scope *outer, const Node *select);
/* Notes each use in @node, and returns the source of one; or NULL. */
const char *trace_expression(Walk *walk, const Scope *scope, const Node *node);

/* with.c */
void trace_with(Walk *walk, Scope *scope, const Node *with);
/* Tells the recursive query that @select may be the body of what its left side gives. */
void note_first_rows(Walk *walk, const Scope *outer, const Node *select, const Relation *rows);
/* Adds the WITH queries that @name may mean. TRUE if it surely means no table. */
gboolean add_named_queries(Walk *walk, const Scope *scope, const char *name, Relation *relation);

/* sources.c: adds what FROM names to @scope. */
void trace_from(Walk *walk, Scope *scope, const Node *from);
