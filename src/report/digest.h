/* digest.h: a result as the model reads it: whole when it is small, else its first rows;
 * then statistics over all of them. Text is quoted, so that it stays data. */
#pragma once

#include "base/result.h"

#define MAX_ROWS_SHOWN_WHOLE 50

/* About @max_bytes long at most. */
char *digest_result(const AskdbQuery *result, size_t max_bytes);
