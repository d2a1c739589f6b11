/* subject.h: what the parts of this layer know of one question. */
#pragma once

#include "fit/fit.h"
#include "fit/phrasing.h"
#include "mend/mender.h"

#define MAX_FITTED_TOKENS 2000
#define MAX_FLAG_VALUES 3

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
};

/* links.c */
/* The roots of a name's words. */
GPtrArray *roots_of(const char *name);
/* The same, without those that only repeat the table's name. */
GPtrArray *own_roots_of(const Table *table, const Column *column);
gboolean has_root(GPtrArray *roots, const char *root);
/* How many of @roots the question has. */
guint count_mentioned(const Fit *fit, const GPtrArray *roots, gboolean must_be_shown);
gboolean mentions_column(const Fit *fit, const Expr *stored, gboolean must_be_shown);
gboolean is_reference(const Table *table, const Column *column);
void find_links(Fit *fit);

/* placing.c */
/* Only a column whose every value is known can be said to lack one. */
gboolean surely_lacks(const Column *column, const char *text);
void place_values(const Fit *fit, Mender *mender);

/* slips.c */
void mend_slips(const Fit *fit, Mender *mender);

/* both.c */
void intersect_both(const Fit *fit, Mender *mender);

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

/* Each in the file of its name. */
void check_filters(Fitting *fitting);
void check_names(Fitting *fitting);
void check_operations(Fitting *fitting);
