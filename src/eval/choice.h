/* choice.h: which of a file's cases a run takes, and the SQL that was made for them elsewhere. */
#pragma once

#include "eval/cases.h"
#include "eval/eval.h"

/* Fills the suite's `cases`. A dialogue is taken whole or not at all. */
gboolean suite_choose(Suite *suite, const EvalOptions *options, GError **error);
/* @path has a line for each case of the file, or for each chosen one. */
gboolean suite_read_predictions(Suite *suite, const char *path, GError **error);
