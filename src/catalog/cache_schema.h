/* cache_schema.h: all that an engine reports of a schema, as bytes. The guard is built from what
 * comes back, so nothing may be left out; the user's rules and descriptions are not part of it. */
#pragma once

#include "catalog/cache_fields.h"
#include "db/schema.h"

void schema_pack(Schema *schema, GString *packed);
/* NULL if @packed is not a whole schema. */
Schema *schema_unpack(const GString *packed);
