/* tree.h: a statement's parse tree, from PostgreSQL's own grammar (libpg_query).
 *
 * Other dialects get theirs through sql/rewrite.h. Nodes are libpg_query's JSON, laid out flat:
 * a node's descendants follow it. No I/O, no state, any thread. */
#pragma once

#include "sql/tokens.h"

/* Levels of JSON: two for each operator in a chain, one for each UNION. */
#define MAX_TREE_DEPTH 2000

typedef struct {
    const char *key;  /* its name in its parent; "" in a list */
    const char *text; /* of a string, number or boolean; otherwise NULL */
    guint size;       /* itself and its descendants */
} Node;

typedef struct {
    const Node *root;
    const Node *statements; /* a list */
    GArray *nodes;
    char *json;
    GArray *offsets; /* where each token stands in the rewritten text; NULL without a rewrite */
    const Tokens *tokens;
} Tree;

/* @tokens outlive the tree. Fails with ERROR_QUERY when the grammar does not take the text, and
 * with ERROR_REFUSED past MAX_TREE_DEPTH. */
Tree *tree_parse(const Tokens *tokens, GError **error);
void tree_free(Tree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tree, tree_free)

/* The token at which @node starts, in a tree that came through the rewrite. */
const Token *tree_token(const Tree *tree, const Node *node);

/* All of these take NULL for a node that is absent. */
const Node *node_first(const Node *parent);
const Node *node_next(const Node *parent, const Node *child);
const Node *node_get(const Node *parent, const char *key);
const char *node_text(const Node *parent, const char *key);
/* Any descendant with this key. */
const Node *node_find(const Node *ancestor, const char *key);
guint node_count(const Node *list);
/* Of a list such as a column's qualified name: the text @back items before the last, or NULL. */
const char *node_name_part(const Node *list, guint back);
/* The text of one item of such a list; NULL for a star. */
const char *node_string(const Node *item);

#define FOR_EACH_CHILD(child, parent)                                                              \
    for (const Node *child##_parent = (parent), *(child) = node_first(child##_parent);             \
         (child) != NULL; (child) = node_next(child##_parent, child))
