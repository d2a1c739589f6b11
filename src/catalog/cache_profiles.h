/* cache_profiles.h: a schema's profiles, as bytes. They outlast changes to other tables. */
#pragma once

#include "db/schema.h"

GString *profiles_pack(const Schema *schema);
/* Call once the guard has marked @schema. A table gets its profiles only if the very same columns
 * would be profiled now. FALSE if any were left out. */
gboolean profiles_unpack(Schema *schema, const GString *packed);
