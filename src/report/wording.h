/* wording.h: state a result plainly, where there is no prose from the model to trust. */
#pragma once

#include "base/result.h"

/* No rows, or the one row of NULLs that an aggregate makes of none. */
gboolean result_has_no_values(const AskdbQuery *result);
/* Without an exponent, and without the long tail that a sum of doubles has: models garble both. */
void word_real(GString *text, double number);
char *word_result(const AskdbQuery *result);
