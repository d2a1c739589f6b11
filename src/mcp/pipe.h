/* pipe.h: the MCP server on standard input and output, as the command line sees it. */
#pragma once

#include <askdb.h>

/* Serves until standard input closes, or @stop is requested. */
bool mcp_serve_stdio(const AskdbConfig *config, const AskdbCancel *stop, AskdbError **error);
