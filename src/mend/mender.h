/* mender.h: what the kinds of correction share while they look at one version of a statement.
 *
 * Each makes its edits and returns TRUE, or makes none. Strings live as long as the outline. */
#pragma once

#include "checks/expr.h"
#include "mend/mend.h"

#define MAX_HOPS 3

typedef struct {
    Outline *outline;
    GArray *edits;
    Mending *mending;
} Mender;

/* One join along a foreign key. */
typedef struct {
    const ForeignKey *key;
    const Table *to;
    gboolean is_to_parent; /* the key is of the table that it starts from */
} Hop;

typedef struct {
    const Input *start;
    Hop hops[MAX_HOPS];
    guint length;
} Route;

/* One version of a statement, read. */
typedef struct {
    Tokens *tokens;
    Tree *tree;
    Outline *outline; /* NULL for what is no query, or is too long */
} Draft;

/* edits.c */
/* Borrows @sql. */
Draft draft_read(const Schema *schema, const Dialect *dialect, const char *sql, guint max_tokens);
void draft_clear(Draft *draft);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Draft, draft_clear)

GArray *edit_list_new(void);
void mender_replace(Mender *mender, Span span, const char *text);
/* @at points into the statement. */
void mender_insert(Mender *mender, const char *at, const char *text);
/* With the space before it. */
void mender_remove(Mender *mender, Span span);
/* Takes @test out of WHERE, without a note. FALSE where it stands elsewhere. */
gboolean mender_remove_condition(Mender *mender, const Expr *test);
/* Replaces @part of @whole, and notes how @whole changed. */
void mender_correct(Mender *mender, Span whole, Span part, const char *text);
char *mender_apply(const Mender *mender);
void mender_note(Mender *mender, const char *written, const char *meant);
const char *text_of_span(Mender *mender, Span span);
/* @input's name as the statement writes it, and then @column. */
const char *text_of_column(Mender *mender, const Input *input, const char *column);
const char *text_of_string(Mender *mender, const char *value);
const char *text_of_table(Mender *mender, const Table *table);

/* likeness.c */
typedef enum {
    LIKENESS_NONE,
    LIKENESS_PARTLY,     /* one has words that the other lacks: name, last_name */
    LIKENESS_IN_TABLE,   /* the same, given the table: name, and product_name of products */
    LIKENESS_EVERYWHERE, /* the same, or it says its table: product_name, and name of products */
} Likeness;

Likeness column_likeness(const char *written, const Table *table, const Column *column);
/* The same but for case, separators and endings: OrderItem, order_items. */
gboolean names_are_alike(const char *first, const char *second);

/* routes.c */
typedef gboolean (*Goal)(const Table *table, const void *data);
gboolean is_table(const Table *table, const void *wanted);
/* The shortest way from one of @block's inputs in @starts to a table that is a goal. FALSE if there
 * is none, or another as short, or if its keys are hidden. */
gboolean route_find(Mender *mender, const Block *block, InputSet starts, Goal is_goal,
                    const void *data, Route *route);
/* "JOIN … ON …" for the first @count hops, with @keyword for JOIN and a space before each. */
const char *route_joins(Mender *mender, const Route *route, guint count, const char *keyword);
/* The condition of a hop, where the table that it reaches is @reached, or has its own name. */
const char *route_condition(Mender *mender, const Route *route, guint hop, const Input *reached);

/* joins.c */
gboolean mend_by_joining(Mender *mender, const Expr *column, const Route *route);
gboolean is_join_condition(const Expr *test);
/* The input whose ON holds @test. */
const Input *find_joined(const Expr *test);
gboolean mend_join_condition(Mender *mender, const Expr *test);

/* grouping.c */
/* NULL unless there is one, and it is written out. */
const Expr *last_group_key(const Block *block);
gboolean mend_grouping(Mender *mender, const Block *block);

/* columns.c */
gboolean mend_unknown_column(Mender *mender, const Expr *column);
gboolean mend_ambiguous_column(Mender *mender, const Expr *column);
