/* tools.h: the tools of mcp_tools.json. Both functions write members of an open object. */
#pragma once

#include "mcp/host.h"

void tools_emit_list(GString *json, const McpHost *host);
/* FALSE when there is no such tool. A tool that fails has a result too, which says why. */
gboolean tools_emit_result(GString *json, const McpHost *host, const char *name,
                           const json_t *arguments);
