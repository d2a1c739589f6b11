/* summary.h: the figures of a run. An unmeasured case is in no rate and no average. */
#pragma once

#include "base/settings.h"
#include "eval/cases.h"

json_t *summarize(const Suite *suite, const AskdbConfig *config);
/* @count of @total, with its 95% Wilson interval. */
json_t *describe_share(size_t count, size_t total);
