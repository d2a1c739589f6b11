/* plotly.h: the chart that askdb chooses, as QueryMind's "spec" and a Plotly figure. */
#pragma once

#include "base/result.h"

/* QueryMind's name for its type, or NULL when there is nothing to draw. */
const char *plotly_find_type(const AskdbQuery *result, const char *question);
/* The member "chart". @result may be NULL. */
void plotly_emit_chart(GString *json, const AskdbQuery *result, const char *question);
