#include "server/routes.h"
#include "server/asking.h"

extern const char embedded_api_openapi[];

static void
send_start(const char *conversation, void *request)
{
    g_autoptr(json_t) start = json_pack("{ss ss}", "type", "start", "conversation", conversation);
    g_autofree char *json = dump_json(start);

    stream_send(request, json);
}

static void
send_event(const AskdbEvent *event, void *request)
{
    g_autofree char *json = askdb_event_json(event);

    stream_send(request, json);
}

static void
prompt(Request *request)
{
    const gboolean streams = request_wants_stream(request);
    const Question question = {request_text(request, "question"),
                               request_text(request, "conversation"),
                               streams ? send_start : NULL,
                               streams ? send_event : NULL,
                               request,
                               streams};
    g_autoptr(Session) session = session_take(request, request_text(request, "session_id"));
    g_autoptr(AskdbAnswer) answer = session ? server_ask(request, session, &question) : NULL;

    if (answer != NULL && !streams)
        respond_json_text(request, HTTP_OK, askdb_answer_json(answer));
}

const RouteSet API_ROUTES = {embedded_api_openapi, (const Handler[]){{"prompt", prompt}, {0}}};
