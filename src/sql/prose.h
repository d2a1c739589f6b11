/* prose.h: tell SQL from the sentences around it. */
#pragma once

#include "sql/dialect.h"

#define FENCE "```"

gboolean is_fence(const char *at);
gboolean has_line_break(const char *start, const char *end);
gboolean has_from(const Dialect *dialect, const char *start, const char *end);

/* A verb, and then something other than a sentence. */
gboolean starts_statement(const Dialect *dialect, const char *text);
/* Where SQL that is set off by nothing ends: at a semicolon, or where prose resumes. */
const char *find_bare_end(const Dialect *dialect, const char *start);
