#include "db/cost.h"

#include "base/error.h"

/* A few seconds of work. */
#define ALWAYS_ALLOWED_ROWS 5e7
#define ALLOWED_MULTIPLE 100

void
estimate_add(Estimate *estimate, double rows, const char *reason)
{
    estimate->rows_handled += rows;
    if (rows > estimate->largest_step) {
        estimate->largest_step = rows;
        estimate->reason = reason;
    }
}

double
cost_limit(const Estimate *estimate, const QueryLimits *limits)
{
    return limits->max_cost > 0 ? limits->max_cost
                                : MAX(ALWAYS_ALLOWED_ROWS, ALLOWED_MULTIPLE * estimate->rows_read);
}

gboolean
cost_check(const Estimate *estimate, const QueryLimits *limits, GError **error)
{
    const double limit = cost_limit(estimate, limits);

    if (estimate->rows_handled <= limit)
        return TRUE;
    return fail(error, ERROR_COST,
                "Give every join a condition on its keys, and filter or aggregate before joining. "
                "If it is meant as it is, raise max_cost.",
                "cannot run a plan that handles about %.0f rows%s%s; the limit is %.0f",
                estimate->rows_handled, estimate->reason ? ", because of " : "",
                estimate->reason ? estimate->reason : "", limit);
}
