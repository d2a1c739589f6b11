/* fit.h: hold a statement against the words of its question, for a model that strays from them.
 *
 * Words are matched in English, so synonyms escape: what is found here is a doubt, never a proof.
 * No I/O, no state, any thread. */
#pragma once

#include "catalog/values.h"
#include "mend/mend.h"

#include <askdb.h>

typedef struct Fit Fit;

typedef struct {
    const Schema *schema;
    const Dialect *dialect;
    const char *question;
    const char *context;  /* other text that a filter may come from: notes, earlier questions */
    const GArray *values; /* of ValueMatch */
    gboolean is_whole;    /* no earlier question or definition says part of what is asked */
    gboolean may_quote;   /* stored values */
    gboolean has_rules;   /* of the business, which may call for filters that no question names */
} FitSubject;

typedef struct {
    char *finding; /* for the user; NULL when it is too faint to tell */
    char *advice;  /* for the model */
} Misfit;

/* Borrows the schema, and nothing else. */
Fit *fit_new(const FitSubject *subject);
void fit_free(Fit *fit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fit, fit_free)

/* Lines for the model: the tables and columns that the question names, and their joins.
 * @as_tables gives those tables whole, in place of the columns. */
char *fit_describe_links(const Fit *fit, gboolean as_tables);
gboolean fit_concerns_time(const Fit *fit);
/* Drops the columns that were not asked for, and corrects the slips that the question shows up. */
void fit_shape(const Fit *fit, Mending *mending);
/* Whether the tables that the question names may be all that it needs. */
gboolean fit_has_tables(const Fit *fit);
/* Of Misfit. */
GArray *fit_check(const Fit *fit, const char *sql);
