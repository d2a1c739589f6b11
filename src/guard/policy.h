/* policy.h: the user's rules about columns, tables, schemas and functions.
 *
 * A rule is a name, which may be qualified and may hold stars. Case does not matter. */
#pragma once

#include "base/settings.h"
#include "db/schema.h"

typedef struct Policy Policy;

typedef enum {
    STANDING_ALLOWED,
    STANDING_UNLISTED, /* no statement may name it, but an allowed view may read it */
    STANDING_DENIED,
} Standing;

Policy *policy_new(const AskdbConfig *config);
void policy_free(Policy *policy);

/* An exemption wins over every reason to hide a column. */
gboolean policy_exempts(const Policy *policy, const Table *table, const Column *column);
gboolean policy_hides(const Policy *policy, const Table *table, const Column *column);
Standing policy_standing(const Policy *policy, const Table *table);
/* Whether an allow list names the schema, alone or with a table. */
gboolean policy_names_schema(const Policy *policy, const char *schema);
gboolean policy_allows_function(const Policy *policy, const char *schema, const char *name);

/* A sentence for each rule about columns or tables that matches nothing in @schema. */
GPtrArray *policy_find_idle_rules(const Policy *policy, const Schema *schema);
