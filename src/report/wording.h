/* wording.h: state a result plainly, where there is no prose from the model to trust. */
#pragma once

#include "base/result.h"

/* No rows, or the one row of NULLs that an aggregate makes of none. */
gboolean result_has_no_values(const AskdbQuery *result);
/* Without an exponent, and without the long tail that a sum of doubles has: models garble both. */
void word_real(GString *text, double number);
/* On one line, and clipped. */
void word_value(GString *text, const Value *value);
gboolean is_worded_in_chinese(const char *question);
/* These are in Chinese for a Chinese @question, and otherwise in English. */
char *word_result(const AskdbQuery *result, const char *question);
char *word_cut(const AskdbQuery *result, const char *question);
