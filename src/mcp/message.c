#include "mcp/message.h"

#define META_VERSION "io.modelcontextprotocol/protocolVersion"

gboolean
mcp_is_handshake_version(const char *version)
{
    static const char *const VERSIONS[] = {MCP_HANDSHAKE_VERSION, "2025-06-18", "2025-03-26",
                                           "2024-11-05", NULL};

    return g_strv_contains(VERSIONS, version);
}

void
mcp_message_fault(McpMessage *message, RpcCode code, const char *format, ...)
{
    g_autofree char *complaint = NULL;
    va_list arguments;

    if (message->fault != RPC_OK)
        return;
    va_start(arguments, format);
    complaint = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    message->fault = code;
    message->complaint = g_utf8_make_valid(complaint, -1);
}

void
mcp_message_refuse_version(McpMessage *message, const char *requested)
{
    if (message->fault != RPC_OK)
        return;
    mcp_message_fault(message, RPC_UNSUPPORTED_VERSION,
                      "unsupported protocol version; use " MCP_STATELESS_VERSION
                      ", or start an earlier one with initialize");
    message->details =
        json_pack("{s[s] ss}", "supported", MCP_STATELESS_VERSION, "requested", requested);
}

static void
read_envelope(McpMessage *message)
{
    const json_t *json = message->json;
    const json_t *id = json_object_get(json, "id");
    const json_t *meta;

    if (message->method[0] == '\0' &&
        (json_object_get(json, "result") != NULL || json_object_get(json, "error") != NULL))
        return;
    message->id = json_is_string(id) || json_is_integer(id) ? id : NULL;
    message->params = json_object_get(json, "params");
    meta = json_object_get(message->params, "_meta");
    message->version = member_string(meta, META_VERSION);
    message->is_stateless = !g_str_equal(message->method, "initialize") &&
                            (json_object_get(meta, META_VERSION) != NULL ||
                             g_str_equal(message->method, "server/discover"));

    if (json_is_array(json))
        mcp_message_fault(message, RPC_BAD_REQUEST, "cannot take a batch; send one at a time");
    else if (!g_str_equal(member_text(json, "jsonrpc"), "2.0") || message->method[0] == '\0')
        mcp_message_fault(message, RPC_BAD_REQUEST,
                          "a message needs \"jsonrpc\": \"2.0\" and a method");
    else if (id != message->id)
        mcp_message_fault(message, RPC_BAD_REQUEST, "an id must be a string or an integer");
    else if (id != NULL && message->params != NULL && !json_is_object(message->params))
        mcp_message_fault(message, RPC_BAD_PARAMETERS, "params must be an object");
}

McpMessage *
mcp_message_read(const char *text, size_t length)
{
    McpMessage *message = g_new0(McpMessage, 1);
    json_error_t problem;

    /* An argument with a NUL is refused later, when the reply can carry the request's id. */
    message->json = json_loadb(text, length, JSON_DECODE_ANY | JSON_ALLOW_NUL, &problem);
    message->method = member_text(message->json, "method");
    if (message->json == NULL)
        mcp_message_fault(message, RPC_BAD_JSON,
                          "the message is not JSON that askdb can read, at byte %d",
                          problem.position);
    else
        read_envelope(message);
    return message;
}

void
mcp_message_free(McpMessage *message)
{
    json_decref(message->json);
    json_decref(message->details);
    g_free(message->complaint);
    g_free(message);
}

gboolean
mcp_message_wants_reply(const McpMessage *message)
{
    return message->id != NULL || message->fault != RPC_OK;
}

const json_t *
mcp_message_cancelled_id(const McpMessage *message)
{
    return g_str_equal(message->method, "notifications/cancelled")
               ? json_object_get(message->params, "requestId")
               : NULL;
}
