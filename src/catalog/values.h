/* values.h: find the stored values that a question names, so that the model need not guess their
 * spelling or their column. Case, accents, spaces and punctuation are ignored, and one typo or
 * an ending is forgiven. Any thread. */
#pragma once

#include "db/schema.h"

typedef struct {
    const Table *table;
    const Column *column;
    const char *value;
    gboolean is_exact; /* the question has all of it, without a typo */
} ValueMatch;

/* A few ValueMatch from the profiles and enums of @schema, best first. */
GArray *values_match(const Schema *schema, const char *question);
