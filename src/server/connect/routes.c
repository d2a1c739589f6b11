/* routes.c: connect a database by its URL, list the user's sessions, and disconnect one. */
#include "server/routes.h"

#include "base/text.h"
#include "server/connect/sessions.h"

extern const char embedded_connect_openapi[];

static void
send_progress(const AskdbEvent *event, void *request)
{
    g_autofree char *json = event->kind == ASKDB_EVENT_PROGRESS ? askdb_event_json(event) : NULL;

    if (json != NULL)
        stream_send(request, json);
}

static void
connect_database(Request *request)
{
    const gboolean streams = request_wants_stream(request);
    const char *name = member_string(request->json, "name");
    g_autofree char *url = g_strstrip(g_strdup(member_text(request->json, "database_url")));
    g_autoptr(json_t) session =
        sessions_connect(request, url, text_is_blank(name) ? NULL : name,
                         &(Caller){streams ? send_progress : NULL, request, request->cancel});
    g_autofree char *last_event = NULL;

    if (session != NULL && !streams)
        respond_json(request, HTTP_OK, json_incref(session));
    if (session == NULL || !streams)
        return;
    json_object_set_new(session, "type", json_string("connected"));
    last_event = dump_json(session);
    stream_send(request, last_event);
}

static void
list_sessions(Request *request)
{
    json_t *sessions = sessions_list(request);

    if (sessions != NULL)
        respond_json(request, HTTP_OK, json_pack("{so}", "sessions", sessions));
}

static void
disconnect_database(Request *request)
{
    if (sessions_disconnect(request, request_text(request, "session_id")))
        respond_empty(request, HTTP_NO_CONTENT);
}

const RouteSet CONNECT_ROUTES = {
    embedded_connect_openapi,
    (const Handler[]){
        {"connectDatabase", connect_database},
        {"listSessions", list_sessions},
        {"disconnectDatabase", disconnect_database},
        {0},
    },
};
