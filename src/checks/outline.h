/* outline.h: a query as the checks see it: blocks that read inputs, and expressions whose names are
 * resolved. Each part knows its tokens, so that a probe can quote it in the engine's own dialect.
 *
 * The guard follows every meaning that a name could have. This follows the one that it has, and
 * leaves a name unresolved when in doubt. No I/O. */
#pragma once

#include "db/schema.h"
#include "sql/tree.h"

/* Of one block. No engine joins more but PostgreSQL. */
#define MAX_INPUTS 64

typedef struct Block Block;
typedef struct Expr Expr;
typedef guint64 InputSet;

typedef struct {
    const Token *first; /* NULL for what is not written, such as the columns of a star */
    const Token *last;
} Span;

typedef enum {
    CLAUSE_SELECT,
    CLAUSE_ON,
    CLAUSE_WHERE,
    CLAUSE_GROUP,
    CLAUSE_HAVING,
    CLAUSE_ORDER,
    CLAUSE_LIMIT,
} Clause;

typedef struct {
    const char *name; /* NULL when the engine chooses it */
    Expr *value;
    gboolean has_alias;
} Field;

/* What FROM names. With neither a table nor a query, its columns are unknown. */
typedef struct {
    const Block *block;
    InputSet bit;
    const char *name;     /* its alias, or its own */
    const char *title;    /* for people: the table's name, if it has one */
    const Token *naming;  /* where @name is written; NULL if it is not */
    Span span;            /* without its alias */
    const Table *table;   /* or NULL */
    const Block *query;   /* or NULL */
    GArray *fields;       /* of Field: the query's, under the names that they have here */
    const char *outer_by; /* the join, such as "LEFT JOIN", that keeps rows for which it has none */
    gboolean is_crossed;  /* by CROSS JOIN, or another join that says so */
} Input;

typedef enum {
    EXPR_OTHER,
    EXPR_COLUMN,
    EXPR_ALIAS, /* stands for a field of its own block, by name or by number */
    EXPR_STRING,
    EXPR_NUMBER,
    EXPR_NULL,
    EXPR_OPERATOR, /* also "and", "or", "not", "in", "not in", "like", "between", "is null"… */
    EXPR_CALL,
    EXPR_CAST,     /* named by its type */
    EXPR_CASE,     /* conditions and results in turn, and then that of ELSE */
    EXPR_SUBQUERY, /* "value", "exists", "in", "not in" or "other"; its operand is its child */
} ExprKind;

struct Expr {
    ExprKind kind;
    const char *name; /* a literal's text, a column's name, or another kind's in lower case */
    Expr *parent;
    Expr *first; /* of its operands */
    Expr *next;
    Expr *last;
    const Token *token; /* its own: an operator, a name or a literal */
    Span span;          /* with the brackets around it */
    Block *block;
    Clause clause;
    InputSet inputs; /* those of its block that it reads, also in subqueries */

    const Input *input;   /* of a column; NULL if it is not resolved */
    const Column *column; /* if that is a table */
    const Field *field;   /* if that is a query; or of an alias */
    const Block *query;   /* of a subquery */

    gboolean is_aggregate; /* and not over a window */
    gboolean is_window;
    gboolean is_distinct;
    gboolean is_condition; /* decides which result its parent gives, or which rows it takes */
    gboolean is_quoted;    /* a string in double quotes */
    gboolean has_aggregate;
    gboolean has_unknown; /* a name that is not resolved */
};

/* A part of WHERE or ON, between ANDs. */
typedef struct {
    const Expr *test;
    InputSet filtered; /* the inputs whose rows it removes, and does not merely leave unmatched */
} Condition;

typedef struct {
    const Expr *value;
    gboolean is_descending;
    gboolean places_nulls; /* NULLS FIRST or NULLS LAST */
} SortKey;

typedef struct {
    const char *name;
    const Block *query; /* NULL while it is read */
    const Node *renames;
    Span span;
} NamedQuery;

/* One SELECT, or a UNION or the like of two. */
struct Block {
    Block *outer;
    GPtrArray *named_queries; /* of its own WITH */
    guint outer_named_count;  /* how many of the outer block's it sees */
    GPtrArray *inputs;
    GPtrArray *merged; /* of Expr: the columns that USING and NATURAL leave out of a star */
    GArray *fields;
    GArray *conditions;
    GPtrArray *groups; /* of Expr */
    GArray *order;
    const Expr *where;
    const Expr *having;
    const Expr *limit;
    const Block *arms[2];

    Span span; /* without its WITH */
    const Token *list_last;
    Span from; /* without the keyword */
    InputSet outer_inputs;

    gboolean is_recursive; /* its WITH */
    gboolean is_correlated;
    gboolean is_aggregated;
    gboolean is_distinct;
    gboolean has_offset;
    gboolean has_unknown;  /* inputs whose columns are not known */
    gboolean lacks_fields; /* since a star reads those */
    gboolean has_rows;     /* the result shows that rows met its conditions */
    gboolean is_unusual;   /* VALUES, ROLLUP, DISTINCT ON or WITH TIES */
};

typedef struct {
    const Tokens *tokens;
    const Tree *tree;
    const Schema *schema;
    const Traits *traits;
    const Block *top;
    GPtrArray *blocks;
    GPtrArray *exprs; /* all of them */
    GPtrArray *kept;  /* memory that goes with the outline */
    gint64 steps_left;
} Outline;

/* NULL for a statement that is no query, or is too large. The arguments outlive the outline. */
Outline *outline_new(const Tree *tree, const Schema *schema);
void outline_free(Outline *outline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outline, outline_free)

/* Takes @memory, and frees it with the outline. */
void *outline_keep(Outline *outline, void *memory);
const char *outline_printf(Outline *outline, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* FALSE once the statement has taken more steps than any real one does. */
gboolean outline_spend(Outline *outline, guint steps);

#define FOR_EACH_OPERAND(operand, expr)                                                            \
    for (const Expr *(operand) = (expr)->first; (operand) != NULL; (operand) = (operand)->next)
#define FOR_EACH_POINTER(Type, item, array)                                                        \
    for (Type **item##_at = (Type **)(array)->pdata, *(item) = NULL;                               \
         (array)->len > 0 && item##_at < (Type **)(array)->pdata + (array)->len &&                 \
         ((item) = *item##_at) != NULL;                                                            \
         item##_at++)
#define FOR_EACH_ITEM(Type, item, array)                                                           \
    for (Type * (item) = (Type *)(void *)(array)->data;                                            \
         (array)->len > 0 && (item) < (Type *)(void *)(array)->data + (array)->len; (item)++)
