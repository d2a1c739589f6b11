/* profile.h: what a table's first rows say about its columns: how values are spelled, which ones
 * there are, and how many are missing. A hidden column is never read, and a value that looks like
 * a secret is never kept. When to read what is query/profiler.c's to decide. */
#pragma once

#include "base/result.h"
#include "db/schema.h"
#include "sql/dialect.h"

/* A longer text is prose, which no question names. */
#define MAX_VALUE_CHARACTERS 80

/* The values lie one after another, and an empty one ends them. */
#define FOR_EACH_VALUE(value, profile)                                                             \
    for (const char *(value) = (profile)->values; (value) != NULL && *(value) != '\0';             \
         (value) += strlen(value) + 1)

/* Those of @table that may be profiled. Only the ones that can be sampled give values. */
GPtrArray *profile_columns(const Table *table);
char *profile_sql(const Table *table, const GPtrArray *columns, const Dialect *dialect, guint rows);
/* Replaces the profiles and samples of @columns, and keeps about @max_bytes of values at most.
 * @is_whole says that the table has no other rows. */
void profile_take(const GPtrArray *columns, const AskdbQuery *rows, gboolean is_whole,
                  size_t max_bytes);
/* The size of the values that are kept for @table. */
size_t profile_bytes(const Table *table);
gboolean profile_has_value(const Profile *profile, const char *text);
/* Whether the column repeats a few values, as a status or a country does. */
gboolean profile_is_category(const Profile *profile);
