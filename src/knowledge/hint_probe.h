/* hint_probe.h: turn a metric's SQL hint into a statement that returns no row, so that the engine
 * itself can say whether the names in it exist. */
#pragma once

#include "sql/dialect.h"

/* @tables are the metric's, as SQL, for a hint without FROM. NULL when there is nothing to ask. */
char *hint_probe_new(const Dialect *dialect, const char *hint, const char *tables);
