/* lookups.h: the tools that tell what the database holds and what its words mean. They need no
 * model. Each takes checked arguments, and writes one object unless it fails. */
#pragma once

#include "mcp/host.h"

gboolean look_up_tables(GString *json, const McpHost *host, const json_t *arguments,
                        GError **error);
gboolean look_up_table(GString *json, const McpHost *host, const json_t *arguments, GError **error);
gboolean look_up_metrics(GString *json, const McpHost *host, const json_t *arguments,
                         GError **error);
