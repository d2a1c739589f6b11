/* objects.h: rows as one object each, which is how the other tools write them. */
#pragma once

#include "base/json.h"
#include "base/result.h"

#define MAX_GIVEN_COLUMNS 2000
#define MAX_GIVEN_CELLS 1000000

/* The columns' names, where a second "name" becomes "name_2", so that no value is lost. */
GStrv objects_keys(const AskdbQuery *result);

/* Each writes one member. @result may be NULL, for no rows. */
void objects_emit_rows(GString *json, const char *key, const AskdbQuery *result);
void objects_emit_first_row(GString *json, const char *key, const AskdbQuery *result);
/* "stats", with an object for each measure. */
void objects_emit_stats(GString *json, const AskdbQuery *result);

/* A missing key is NULL. Gives NULL past either limit. */
AskdbQuery *objects_read(const json_t *objects);
