/* csv.h: rows as CSV that is safe in a spreadsheet and on a terminal.
 *
 * Text that would run as a formula gets an apostrophe before it, and control characters are spelt
 * out. NULL is an empty field, and an empty string is "". */
#pragma once

#include "base/result.h"

/* The headings, then every row. */
char *csv_of_result(const AskdbQuery *result);
