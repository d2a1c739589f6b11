/* statistics.h: what code, and not the model, works out about a result's measures. */
#pragma once

#include "report/shape.h"

/* A line for the model about the measure in @column, without the column's name. */
void statistics_append_text(GString *text, const Shape *shape, guint column);
/* The Answer's "statistics" for @queries, which holds AskdbQuery. */
char *statistics_json(const GPtrArray *queries);
