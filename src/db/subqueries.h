/* subqueries.h: a statement's subqueries as statements of their own, for the cost gate.
 *
 * An engine may run a subquery while it makes the plan, and then leave it out of that. Such a
 * subquery must be weighed before the plan is asked for. */
#pragma once

#include "sql/dialect.h"

/* The first few that stand for a value or follow IN or EXISTS, inner ones before outer. Each has
 * the statement's WITH queries that it can see. One that names an outer column will not compile. */
GPtrArray *subqueries_list(const Dialect *dialect, const char *sql);
