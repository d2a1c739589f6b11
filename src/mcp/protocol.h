/* protocol.h: MCP's methods, in both generations and for any transport. No state; any thread. */
#pragma once

#include "mcp/host.h"
#include "mcp/message.h"

/* The reply, on one line. If it is an error, @message has the fault. @host may be NULL for a
 * message that has one already. */
char *mcp_reply(McpMessage *message, const McpHost *host);
