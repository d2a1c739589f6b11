#include "server/state/recent.h"

#include "agent/conversation.h"
#include "server/monitor.h"
#include "server/state/state.h"

#define MAX_TURNS 20
#define KEEP_SECONDS 86400

static char *
group_of(const Request *request)
{
    return g_strdup_printf("recent %zu:%s", strlen(request->user), request->user);
}

static char *
key_of(const Request *request, const char *conversation)
{
    g_autofree char *group = group_of(request);

    return g_strconcat(group, " ", conversation, NULL);
}

gboolean
recent_load(const Request *request, AskdbConversation *conversation, GError **error)
{
    State *state = request->server->state;
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) memories = NULL;
    g_autofree char *key = NULL;
    g_autofree char *text = NULL;

    if (state_redis(state) == NULL)
        return TRUE;
    key = key_of(request, conversation->id);
    text = state_get(state, key, &cause);
    if (text == NULL)
        return cause == NULL || fail_with(error, &cause);
    memories = json_loads(text, 0, NULL);
    return conversation_merge(conversation, memories, error);
}

/* All of them are written each time, which mends what an outage of Redis has left out. */
void
recent_save(const Request *request, const AskdbConversation *conversation)
{
    const Server *server = request->server;
    const GPtrArray *turns = conversation->turns;
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) memories = NULL;
    g_autofree char *group = NULL;
    g_autofree char *text = NULL;

    if (state_redis(server->state) == NULL || turns->len == 0 || conversation->has_just_failed)
        return;
    memories = json_array();
    for (guint i = turns->len - MIN(turns->len, MAX_TURNS); i < turns->len; i++)
        json_array_append(memories, ((const Turn *)turns->pdata[i])->memory);
    group = group_of(request);
    text = dump_json(memories);
    if (!state_set_in(server->state, group, conversation->id, text, KEEP_SECONDS, &cause))
        monitor_log(server->monitor, "turn_not_shared",
                    json_pack("{ss ss}", "request_id", request->id, "cause", cause->message));
}

static gboolean
forget_one(const Request *request, const char *conversation, GError **error)
{
    g_autofree char *key = key_of(request, conversation);
    g_autoptr(GError) cause = NULL;

    g_free(state_take(request->server->state, key, &cause));
    return cause == NULL || fail_with(error, &cause);
}

gboolean
recent_forget(const Request *request, const char *conversation, GError **error)
{
    g_autofree char *group = group_of(request);
    g_autoptr(json_t) all = NULL;

    if (state_redis(request->server->state) == NULL)
        return TRUE;
    if (conversation != NULL)
        return forget_one(request, conversation, error);
    all = state_list(request->server->state, group, error);
    for (void *at = json_object_iter(all); at != NULL; at = json_object_iter_next(all, at)) {
        if (!forget_one(request, json_object_iter_key(at), error))
            return FALSE;
    }
    return all != NULL;
}
