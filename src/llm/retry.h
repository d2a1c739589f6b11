/* retry.h: whether a failed request is sent again, and when. */
#pragma once

#include "llm/http.h"

#define MAX_RETRIES 2

/* Seconds until the next try, or a negative number for none. May give @cause a better hint. */
double retry_plan(const Exchange *exchange, GError **cause, int retries);
