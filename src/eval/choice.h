/* choice.h: which of a file's cases a run takes. */
#pragma once

#include "eval/cases.h"
#include "eval/eval.h"

/* Fills the suite's `cases`. A dialogue is taken whole or not at all. */
gboolean suite_choose(Suite *suite, const EvalOptions *options, GError **error);
