/* suggestions.h: questions that a database can answer, made from its schema. */
#pragma once

#include "db/schema.h"

/* Adds strings to @questions, until it has @limit. */
void suggest_questions(const Schema *schema, gboolean in_chinese, guint limit,
                       GPtrArray *questions);
