/* layout.h: the schema as the model reads it. The same schema gives the same bytes. */
#pragma once

#include "db/schema.h"
#include "sql/dialect.h"

char *layout_schema(const Schema *schema, const Dialect *dialect, gboolean has_samples);
