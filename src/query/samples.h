/* samples.h: a few values of each text column, which show the model how they are spelled.
 *
 * They come from a table's first rows, so they cost the same at any size and are the
 * same each time. A hidden column is never read. */
#pragma once

#include "db/engine.h"

extern const QueryLimits SAMPLE_LIMITS;

/* NULL when @table has nothing to sample. */
char *samples_sql(const Table *table, const Dialect *dialect);
void samples_take(Table *table, const AskdbQuery *rows);
