#include "agent/budget.h"

#include "base/error.h"

static gboolean
allow(const Budget *budget, size_t spent, Setting limit, const char *what, GError **error)
{
    if (spent < config_count(budget->config, limit))
        return TRUE;
    fail(error, ERROR_BUDGET, NULL, "the model used up its budget of %s (%zu)", what, spent);
    error_set_hint(error, "Ask a narrower question, use a stronger model, or raise %s.",
                   setting_name(limit));
    return FALSE;
}

gboolean
budget_allow_call(Budget *budget, GError **error)
{
    return allow(budget, budget->calls++, SETTING_MAX_TOOL_CALLS, "tool calls", error) &&
           allow(budget, budget->calls_since_result++, SETTING_MAX_CALLS_PER_QUERY,
                 "tool calls for one query", error);
}

gboolean
budget_allow_repair(Budget *budget, GError **error)
{
    return allow(budget, budget->repairs_since_result++, SETTING_MAX_REPAIRS, "repairs", error);
}

gboolean
budget_allow_refinement(Budget *budget)
{
    return budget->refinements++ < config_count(budget->config, SETTING_MAX_REFINEMENTS);
}

gboolean
budget_allow_query(const Budget *budget, GError **error)
{
    return allow(budget, budget->results, SETTING_MAX_QUERIES, "queries", error);
}

void
budget_count_result(Budget *budget)
{
    budget->results++;
    budget->calls_since_result = 0;
    budget->repairs_since_result = 0;
}
