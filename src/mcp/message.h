/* message.h: read one JSON-RPC message, and tell which of MCP's two generations it belongs to.
 *
 * The handshake generation starts with "initialize". The stateless one has no handshake, and names
 * its version in every request. */
#pragma once

#include "base/json.h"

#define MCP_STATELESS_VERSION "2026-07-28"
#define MCP_HANDSHAKE_VERSION "2025-11-25"

typedef enum {
    RPC_OK = 0,
    RPC_BAD_JSON = -32700,
    RPC_BAD_REQUEST = -32600,
    RPC_UNKNOWN_METHOD = -32601,
    RPC_BAD_PARAMETERS = -32602,
    RPC_INTERNAL_ERROR = -32603,
    RPC_HEADER_MISMATCH = -32020,
    RPC_UNSUPPORTED_VERSION = -32022,
} RpcCode;

typedef struct {
    json_t *json; /* owns the next four */
    const json_t *id;
    const char *method; /* "" when there is none */
    const json_t *params;
    const char *version; /* in its _meta, or NULL */
    gboolean is_stateless;

    RpcCode fault;
    char *complaint;
    json_t *details;
} McpMessage;

/* Never NULL: what is no message has a fault. */
McpMessage *mcp_message_read(const char *text, size_t length);
void mcp_message_free(McpMessage *message);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(McpMessage, mcp_message_free)

/* Notifications and the client's own replies get none. */
gboolean mcp_message_wants_reply(const McpMessage *message);
/* The id of the request that it cancels, or NULL. */
const json_t *mcp_message_cancelled_id(const McpMessage *message);
/* Only the first fault is kept. */
void mcp_message_fault(McpMessage *message, RpcCode code, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void mcp_message_refuse_version(McpMessage *message, const char *requested);

gboolean mcp_is_handshake_version(const char *version);
