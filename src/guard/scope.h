/* scope.h: the rows that a part of a query can see, and which of their columns are hidden.
 *
 * Where engines differ on what a name means, every meaning counts. */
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
    const Relation *relation; /* NULL until its query is traced */
    int was_read_early;       /* before that: 1 from within itself, more from an earlier one */
} NamedQuery;

typedef struct Scope {
    const struct Scope *outer;
    GArray *sources;
    GArray *named_queries;   /* of WITH; or NULL */
    gboolean merges_columns; /* USING or NATURAL */
} Scope;

/* One pass over a tree. */
typedef struct {
    const Trial *trial;
    const Rules *rules;
    GHashTable *suspects;
    GPtrArray *relations; /* owns them all */
    const char *use;      /* the last hidden column that was depended on */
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
gboolean relation_may_have(Walk *walk, const Relation *relation, const char *name);
/* A copy under the names in @list, a tree's. Renaming a hidden column uses it. */
Relation *relation_rename(Walk *walk, const Relation *relation, const Node *list);

Source *scope_source(const Scope *scope, guint index);
/* Each notes a use, if it is one. */
void scope_use_name(Walk *walk, const Scope *scope, const char *name);
void scope_use_plain_name(Walk *walk, const Scope *scope, const char *name);
void scope_use_column(Walk *walk, const Scope *scope, const Node *fields);
/* What * or t.* gives. */
void scope_expand_star(Walk *walk, const Scope *scope, const Node *fields, Relation *relation);

/* lineage.c */
Relation *trace_select(Walk *walk, const Scope *outer, const Node *select);
/* Notes each use in @node, and returns the source of one; or NULL. */
const char *trace_expression(Walk *walk, const Scope *scope, const Node *node);

/* sources.c: add what WITH and FROM name to @scope. */
void trace_with(Walk *walk, Scope *scope, const Node *with);
void trace_from(Walk *walk, Scope *scope, const Node *from);
