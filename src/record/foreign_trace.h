/* foreign_trace.h: read the lines of QueryAgent's traces as askdb's own. */
#pragma once

#include "base/json.h"

/* The line in askdb's form, or NULL if it is not one of theirs. Their traces have no last event
 * with the answer, so @answer, an object, gathers one. */
json_t *foreign_trace_translate(const json_t *line, json_t *answer);
