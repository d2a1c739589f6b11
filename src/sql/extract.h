/* extract.h: find the SQL in what a model wrote.
 *
 * In doubt this takes too much rather than too little: extra words make a syntax
 * error that can be repaired, while a lost clause makes a wrong answer. For the
 * same reason, statements that stand together are kept together for the guard. */
#pragma once

#include "base/json.h"
#include "sql/dialect.h"

/* NULL when @text holds none. Fenced SQL comes before SQL in JSON or in prose.
 * Of several fences, the last query wins, since drafts come before it, unless it is
 * offered as an alternative. @has_rival, which may be NULL, tells of such a choice. */
char *sql_extract(const Dialect *dialect, const char *text, gboolean *has_rival);
/* The first string anywhere in @value that is a statement, whatever its key. */
char *sql_extract_from_json(const Dialect *dialect, const json_t *value);
