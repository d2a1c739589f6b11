/* hints.h: say how to repair a statement, by the kind of its fault. */
#pragma once

#include "db/schema.h"
#include "sql/dialect.h"

/* Replaces the hint of @error, an ERROR_QUERY about @sql, when there is a better one. */
void hint_for_fault(GError **error, const Schema *schema, const Dialect *dialect, const char *sql);
