/* cost.h: the gate that a statement's plan passes before it runs.
 *
 * Cost is counted in rows, the one unit that every engine's plan has. No fixed number tells a
 * report on a large table from a cross join of small ones, so by default the limit grows with
 * the tables that are read. */
#pragma once

#include "base/result.h"

typedef struct {
    double rows_read;    /* from tables, each counted once */
    double rows_handled; /* in all: with what joins pair up, and what subqueries repeat */
    const char *reason;  /* what makes it large, such as "a join without a condition"; or NULL */
} Estimate;

/* The rows that a plan may handle. */
double cost_limit(const Estimate *estimate, const QueryLimits *limits);
/* Fails with ERROR_COST. */
gboolean cost_check(const Estimate *estimate, const QueryLimits *limits, GError **error);
