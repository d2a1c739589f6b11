/* catalog_tools_rows.h: the catalog tools that read rows. Each is one statement with a LIMIT, which
 * the user approves like any other. @edit gets what the user ran in its place, if anything. */
#pragma once

#include "agent/run.h"

/* Starts a column's figures when they are of every row. */
#define WHOLE_COLUMN_LEAD "In all "

char *run_sample_rows(Run *run, const Table *table, char **edit, GError **error);
char *run_column_stats(Run *run, const Table *table, const Column *column, char **edit,
                       GError **error);
