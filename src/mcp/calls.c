#include "mcp/calls.h"

void
mcp_calls_add(McpCalls *calls, McpCall *call)
{
    call->link = (GList){call};
    pthread_mutex_lock(&calls->lock);
    g_queue_push_tail_link(&calls->all, &call->link);
    pthread_mutex_unlock(&calls->lock);
}

void
mcp_calls_remove(McpCalls *calls, McpCall *call)
{
    pthread_mutex_lock(&calls->lock);
    g_queue_unlink(&calls->all, &call->link);
    pthread_mutex_unlock(&calls->lock);
}

guint
mcp_calls_count(McpCalls *calls)
{
    guint count;

    pthread_mutex_lock(&calls->lock);
    count = calls->all.length;
    pthread_mutex_unlock(&calls->lock);
    return count;
}

void
mcp_calls_withdraw(McpCalls *calls, const char *client, const json_t *id)
{
    McpCall *found = NULL;
    guint count = 0;

    pthread_mutex_lock(&calls->lock);
    for (const GList *link = calls->all.head; link != NULL; link = link->next) {
        McpCall *call = link->data;

        if (g_str_equal(call->client, client) && json_equal(call->id, id)) {
            found = call;
            count++;
        }
    }
    if (count == 1) {
        found->is_withdrawn = TRUE;
        askdb_cancel_request(found->cancel);
    }
    pthread_mutex_unlock(&calls->lock);
}

void
mcp_calls_cancel_all(McpCalls *calls)
{
    pthread_mutex_lock(&calls->lock);
    for (const GList *link = calls->all.head; link != NULL; link = link->next)
        askdb_cancel_request(((McpCall *)link->data)->cancel);
    pthread_mutex_unlock(&calls->lock);
}
