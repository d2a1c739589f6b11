/* subject.h: what the parts of this layer know of one question. */
#pragma once

#include "fit/fit.h"
#include "fit/phrasing.h"
#include "mend/mender.h"

#define MAX_FITTED_TOKENS 2000
#define MAX_FLAG_VALUES 3
#define NO_STRINGS "'F' 'N' 'NO' 'FALSE' '0'"

typedef struct {
    const Table *table;
    const Column *column;
    gboolean is_whole; /* the question has each of its words */
} Link;

struct Fit {
    const Schema *schema;
    const Dialect *dialect;
    Phrasing *phrasing;
    char *grounds; /* the question and its context, as letters and digits alone */
    GArray *values;
    GPtrArray *tables; /* that the question names, or names a column or a value of */
    GArray *columns;   /* of Link */
    gboolean is_whole;
    gboolean may_quote;
    gboolean has_rules;
};

/* links.c */
/* The roots of a name's words. */
GPtrArray *roots_of(const char *name);
/* The same, without those that only repeat the table's name. */
GPtrArray *own_roots_of(const Table *table, const Column *column);
gboolean has_root(GPtrArray *roots, const char *root);
/* Whether @term is a word of @name, or starts as one does. */
gboolean name_has(const char *name, const Term *term);
/* How many of @roots the question has. */
guint count_mentioned(const Fit *fit, const GPtrArray *roots, gboolean must_be_shown);
gboolean mentions_column(const Fit *fit, const Expr *stored, gboolean must_be_shown);
gboolean is_reference(const Table *table, const Column *column);
/* The table whose whole name starts at this word of the question; or NULL. */
const Table *table_named_at(const Fit *fit, int at);
void find_links(Fit *fit);

/* reading.c: what the passes ask of a statement. */
/* One SELECT from tables, joined by ON. */
gboolean is_plain_block(const Block *block);
/* The inputs that its fields read. */
InputSet shown_inputs(const Block *block);
/* Those of which one row goes with one row of each of @rows. */
InputSet inputs_fixed_by(Outline *outline, const Block *block, InputSet rows);
gboolean fixes_all_inputs(Outline *outline, const Block *block, InputSet rows);
/* Its primary key, if that is one column and is not hidden; or NULL. */
const Column *sole_key(const Table *table);
/* The foreign key that is this column of a table, and no other; or NULL. */
const ForeignKey *find_reference(const Expr *column);
/* The IN or NOT IN that @block is the subquery of; or NULL. */
const Expr *find_membership(const Outline *outline, const Block *block);
/* Whether a token is one of @words, which are in upper case. */
gboolean has_token(const Outline *outline, const char *words);
/* Only a column whose every value is known can be said to lack one. */
gboolean surely_lacks(const Column *column, const char *text);

/* The passes, which passes.c runs. Each makes one correction, or none. */
/* absence.c */
void mend_null_key(const Fit *fit, Mender *mender);
void exclude_by_key(const Fit *fit, Mender *mender);
/* both.c */
void intersect_both(const Fit *fit, Mender *mender);
/* counting.c */
void count_listed_rows(const Fit *fit, Mender *mender);
void count_named_table(const Fit *fit, Mender *mender);
void join_counted_table(const Fit *fit, Mender *mender);
void filter_groups(const Fit *fit, Mender *mender);
/* placing.c */
void place_values(const Fit *fit, Mender *mender);
void replace_guessed_key(const Fit *fit, Mender *mender);
/* pruning.c */
void drop_unasked_filter(const Fit *fit, Mender *mender);
void drop_idle_join(const Fit *fit, Mender *mender);
void drop_stray_grouping(const Fit *fit, Mender *mender);
void drop_unasked_negation(const Fit *fit, Mender *mender);
/* ranking.c */
void rank_rows(const Fit *fit, Mender *mender);
/* shape.c */
void shape_fields(const Fit *fit, Mender *mender);
/* Writes out each alias or number that stands for a field, before that field changes. */
void spell_out_aliases(Mender *mender, const Block *block);
void make_distinct(Mender *mender, const Block *block);
/* Those that shape_fields() would keep. */
guint count_asked_fields(const Fit *fit, const Block *block);
/* showing.c */
void add_missing_field(const Fit *fit, Mender *mender);
void show_name_for_key(const Fit *fit, Mender *mender);
void show_each_once(const Fit *fit, Mender *mender);
/* slips.c */
void mend_slips(const Fit *fit, Mender *mender);
void widen_pattern(const Fit *fit, Mender *mender);
void join_skipped_table(const Fit *fit, Mender *mender);

/* fit.c */
/* Its letters and digits alone, folded. */
char *squash(const char *text);
gboolean is_literal(const Expr *expr);

/* One statement under check. */
typedef struct {
    const Fit *fit;
    Outline *outline;
    GArray *misfits;
} Fitting;

/* @finding is NULL for a faint one. */
void add_misfit(Fitting *fitting, const char *finding, const char *advice);

/* filters.c */
/* Whether the question, or its context, gives grounds for the literal. */
gboolean is_grounded(const Fitting *fitting, const Comparison *comparison);
/* A stored value that the question writes as a name, and the statement lacks. */
gboolean is_unused_value(const Fitting *fitting, const ValueMatch *match);
gboolean statement_has_number(const Outline *outline, const Term *term);

/* operations.c */
/* The NOT of NOT EXISTS or NOT IN (SELECT …), if it is the only one and nothing asks for it. */
const Token *find_unasked_negation(const Fit *fit, const Outline *outline);
/* The question asks for one figure, and the statement gives one for each group. */
gboolean has_stray_grouping(const Fit *fit, const Block *block);

/* Each in the file of its name. */
void check_filters(Fitting *fitting);
void check_names(Fitting *fitting);
void check_operations(Fitting *fitting);
