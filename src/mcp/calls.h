/* calls.h: the requests in hand, so that a notification can cancel one. Any thread. */
#pragma once

#include "base/json.h"

#include <askdb.h>
#include <pthread.h>

/* Borrows all that it points to, until it is removed. */
typedef struct {
    const char *client;
    const json_t *id;
    AskdbCancel *cancel;
    gboolean is_withdrawn; /* by its client; read it once it is removed */
    GList link;
} McpCall;

typedef struct {
    pthread_mutex_t lock;
    GQueue all;
} McpCalls;

#define MCP_CALLS_INIT                                                                             \
    {                                                                                              \
        PTHREAD_MUTEX_INITIALIZER, G_QUEUE_INIT                                                    \
    }

void mcp_calls_add(McpCalls *calls, McpCall *call);
void mcp_calls_remove(McpCalls *calls, McpCall *call);
guint mcp_calls_count(McpCalls *calls);
/* Does nothing unless exactly one call fits: two programs may pass for one client. */
void mcp_calls_withdraw(McpCalls *calls, const char *client, const json_t *id);
void mcp_calls_cancel_all(McpCalls *calls);
