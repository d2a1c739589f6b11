/* dbt.h: take descriptions, keys, joins, enums and metrics from what dbt wrote in target/. */
#pragma once

#include "base/json.h"
#include "knowledge/contents.h"

/* dbt.c. @path is a project, its target folder, or manifest.json. */
gboolean dbt_import(Knowledge *knowledge, const char *path, GError **error);
json_t *dbt_read_json(const char *path, GError **error);
void dbt_add_join(Knowledge *knowledge, const char *table, const char *column, const char *target,
                  const char *target_column);

/* dbt_manifest.c: the little of a manifest that askdb uses, as an array of objects. Each has
 * "table", and some of "column", "description", "values", "key", "target" and "field". */
json_t *dbt_read_facts(const char *manifest_path, GError **error);

/* dbt_metrics.c. A metric of the user's own file keeps its name. */
void dbt_add_semantics(Knowledge *knowledge, const json_t *semantic_manifest);
