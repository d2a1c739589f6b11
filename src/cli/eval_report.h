/* eval_report.h: an evaluation's JSON, for a person or a spreadsheet. */
#pragma once

#include "cli/cli.h"

/* @report has a run, a "comparison", or both. Markdown always shows each miss beside its gold
 * query, and a table only if @is_verbose. */
char *word_report(const json_t *report, Format format, gboolean is_verbose);
/* Its id and outcome, and why. */
char *word_result_briefly(const json_t *result);
