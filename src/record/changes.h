/* changes.h: compare two results. */
#pragma once

#include "base/result.h"

/* In any order, and whatever their columns are called. */
gboolean results_have_same_rows(const AskdbQuery *first, const AskdbQuery *second);
