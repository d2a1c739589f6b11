/* budget.h: the limits that make every run end. Each check spends what it allows. */
#pragma once

#include "base/settings.h"

typedef struct {
    const AskdbConfig *config;
    size_t calls;
    size_t calls_since_result;
    size_t repairs_since_result;
    size_t results;
    size_t refinements;
} Budget;

gboolean budget_allow_call(Budget *budget, GError **error);
gboolean budget_allow_repair(Budget *budget, GError **error);
gboolean budget_allow_refinement(Budget *budget);
/* Spends nothing: only a query that gives a result counts. */
gboolean budget_allow_query(const Budget *budget, GError **error);
void budget_count_result(Budget *budget);
