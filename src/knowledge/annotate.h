/* annotate.h: find the table that a note names. */
#pragma once

#include "db/schema.h"

/* The tables of @schema, by their names with and without a schema. */
GHashTable *table_index_new(const Schema *schema);
/* With @any_schema, a name whose schema is unknown still finds the table that it means alone:
 * dbt writes the schema of the target that it last ran on, which may be a developer's. */
Table *table_index_find(GHashTable *index, const char *name, gboolean any_schema);
