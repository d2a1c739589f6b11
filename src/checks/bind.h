/* bind.h: the steps that build an outline from a tree. */
#pragma once

#include "checks/outline.h"

/* Where an expression stands. */
typedef struct {
    Outline *outline;
    Block *block;
    Clause clause;
} Site;

/* bind_block.c */
Block *bind_block(Outline *outline, Block *outer, const Node *select);
void bind_conditions(Block *block, const Expr *test, InputSet filtered);

/* bind_inputs.c */
void bind_with(Outline *outline, Block *block, const Node *with);
void bind_from(Outline *outline, Block *block, const Node *from);

/* bind_expr.c */
Expr *expr_new(Site site, ExprKind kind, const char *name);
void expr_add(Expr *parent, Expr *operand);
/* @item holds one node of an expression. NULL for NULL. */
Expr *bind_expr(Site site, const Node *item);

/* bind_names.c */
void bind_column(Site site, Expr *expr, const Node *names);
/* Makes a whole ORDER BY or GROUP BY key an alias, if it is a field's name or number. */
void bind_field_key(Expr *key);
/* Every column of @input that a star gives, as Expr. */
GPtrArray *bind_all_columns(Site site, const Input *input);
/* The column of that name in the first of @among that has one; or NULL. */
Expr *bind_named_column(Site site, InputSet among, const char *name);

/* spans.c */
/* NULL for a node without a place. */
const Token *span_token(const Outline *outline, const Node *node);
const Token *span_name_end(const Token *first);
Span span_with_brackets(Span span);
/* From its token and its operands' spans. */
void span_close_expr(Expr *expr);
/* The last token of a type's name. */
const Token *span_type_end(const Token *first);
/* @in_list is any token of its first field. */
void span_find_clauses(Block *block, const Token *in_list, gboolean has_tail);
void span_join_arms(Block *block, gboolean has_tail);
