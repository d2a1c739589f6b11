/* cost.h: the gate that a statement's plan passes before it runs.
 *
 * Cost is counted in rows, the one unit that every engine's plan has. No fixed number tells a
 * report on a large table from a cross join of small ones, so by default the limit grows with
 * the tables that are read. */
#pragma once

#include "base/result.h"

#define REASON_CROSS "a join without a condition"
#define REASON_ALL_PAIRS "a join that compares every pair of rows"
#define REASON_SHARED_VALUES "a join on values that many rows share"
#define REASON_REPEATED_SUBQUERY "a subquery that runs again for every row"
/* Of a table's rows, those that are taken to equal a constant where a plan does not say. */
#define SHARE_OF_EQUALITY 0.005

typedef struct {
    double rows_read;    /* from tables, each counted once */
    double rows_handled; /* in all: with what joins pair up, and what subqueries repeat */
    const char *reason;  /* what makes it large, such as REASON_CROSS; or NULL */
    double largest_step;
} Estimate;

/* Adds a step's @rows to those handled. The largest step gives the reason. */
void estimate_add(Estimate *estimate, double rows, const char *reason);

/* The rows that a plan may handle. */
double cost_limit(const Estimate *estimate, const QueryLimits *limits);
/* Fails with ERROR_COST. */
gboolean cost_check(const Estimate *estimate, const QueryLimits *limits, GError **error);
