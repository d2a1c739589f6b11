/* expr.h: questions about an outline's expressions. All take NULL where they give it. */
#pragma once

#include "checks/outline.h"

#define COMPARISONS "= <> < <= > >="
#define RANGES "< <= > >="

typedef enum {
    TYPE_OTHER,
    TYPE_INTEGER,
    TYPE_TEXT,
    TYPE_DATE,
    TYPE_TIMESTAMP,
    TYPE_LOOSE, /* holds whole numbers as integers, beside other values */
} TypeClass;

/* A test of one subject against a literal. BETWEEN and IN make one for each of theirs. */
typedef struct {
    const Expr *test;
    const Expr *subject;
    const Expr *literal;
    const char *relation; /* with the subject on the left: one of COMPARISONS, or "like" */
} Comparison;

/* Whether it is an operator, a call or a subquery with one of @names, which have no spaces. */
gboolean expr_is(const Expr *expr, const char *names);
/* The same, for one name that may have them. */
gboolean expr_is_named(const Expr *expr, const char *name);
/* What an alias stands for; otherwise @expr. */
const Expr *expr_plain(const Expr *expr);
/* Follows aliases and the fields of queries, to a table's column or to what computes it. */
const Expr *expr_origin(const Expr *expr);
/* The same, but NULL unless that is a table's column which is not hidden. */
const Expr *expr_stored(const Expr *expr);
gboolean expr_same(const Expr *first, const Expr *second);
gboolean expr_is_within(const Expr *expr, const Expr *ancestor);
gboolean expr_is_in_aggregate(const Expr *expr);
/* The other operand of a parent that has two; or NULL. */
const Expr *expr_sibling(const Expr *expr);
/* The condition that @expr is, or is part of; or NULL. */
const Condition *expr_condition(const Expr *expr);
/* Whether it decides an order: as a key of ORDER BY, or in MIN or MAX. */
gboolean expr_is_ordered(const Expr *expr);
/* FALSE unless @literal, or a cast of it, is compared with something else. */
gboolean expr_comparison(const Expr *literal, Comparison *comparison);
/* Whether keys, conditions or a whole profile show that it is never NULL. */
gboolean expr_is_never_null(const Expr *expr);

/* The place of the field that gives @expr, or -1. */
int block_find_field(const Block *block, const Expr *expr);
/* 0 without a LIMIT that is a number. */
gint64 block_limit(const Block *block);

TypeClass type_class(const Traits *traits, const char *type);
