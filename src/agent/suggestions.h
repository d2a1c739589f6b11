/* suggestions.h: questions that a database can answer, made from its schema; and
 * whether a question has anything to do with that schema. */
#pragma once

#include "db/schema.h"

/* Adds strings to @questions, until it has @limit. */
void suggest_questions(const Schema *schema, gboolean in_chinese, guint limit,
                       GPtrArray *questions);
/* Whether it has a word of a table's or a column's name. */
gboolean question_names_schema(const Schema *schema, const char *question);
