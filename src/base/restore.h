/* restore.h: results, errors and answers, read back from the JSON that askdb wrote. What is missing
 * or of another type is left empty. */
#pragma once

#include "base/answer.h"
#include "base/json.h"
#include "base/result.h"

AskdbQuery *restore_result(const json_t *json);
/* NULL unless @json is an object. */
GError *restore_error(const json_t *json);
AskdbAnswer *restore_answer(const json_t *json);
