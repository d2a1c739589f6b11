/* questions.c: ask, and act on a question that is open: reply, approve or cancel. */
#include "agent/agent.h"
#include "server/api/handlers.h"
#include "server/flights.h"
#include "server/state/recent.h"
#include "server/state/state.h"

static void
send_start(const char *conversation, void *request)
{
    g_autoptr(json_t) start = json_pack("{ss ss}", "type", "start", "conversation", conversation);
    g_autofree char *json = dump_json(start);

    stream_send(request, json);
}

static void
send_event(Request *request, const AskdbEvent *event)
{
    g_autofree char *json = askdb_event_json(event);

    stream_send(request, json);
}

/* The end waits until the conversation is free, since a client may ask again on seeing it. */
static void
send_unless_end(const AskdbEvent *event, void *request)
{
    if (event->kind != ASKDB_EVENT_END)
        send_event(request, event);
}

static void
ask(Request *request, const Session *session, const char *text)
{
    const gboolean streams = request_wants_stream(request);
    const Question question = {
        .text = text,
        .conversation = request_text(request, "conversation"),
        .on_start = streams ? send_start : NULL,
        .on_event = streams ? send_unless_end : NULL,
        .data = request,
        .can_approve = streams,
    };
    g_autoptr(AskdbAnswer) answer = NULL;

    if (!streams && config_is(session->askdb->config, SETTING_APPROVE, "true")) {
        respond_problem(request, HTTP_BAD_REQUEST, "config",
                        "Send \"stream\": true, and reply to each approval event.",
                        "statements need approval here, so the question must be streamed");
        return;
    }
    answer = server_ask(request, session, &question);
    if (answer != NULL && streams)
        send_event(request,
                   &(AskdbEvent){ASKDB_EVENT_END, answer_reason(answer), .answer = answer});
    else if (answer != NULL)
        respond_json_text(request, HTTP_OK, askdb_answer_json(answer));
}

void
api_prompt(Request *request)
{
    g_autoptr(Session) session = session_take(request, request_text(request, "session_id"));

    if (session != NULL)
        ask(request, session, request_text(request, "question"));
}

/* Without this check, a stray "2" would go to the model as a question. */
static gboolean
check_awaits_reply(Request *request, const Session *session, gint64 option)
{
    g_autoptr(AskdbStore) store = request_store(request);
    g_autoptr(AskdbError) error = NULL;
    g_autoptr(AskdbConversation) conversation =
        askdb_conversation_open(store, request_text(request, "conversation"), &error);
    g_autoptr(GError) cause = NULL;
    gboolean has_dropped;
    const json_t *last;
    size_t options;

    if (conversation == NULL)
        return respond_error(request, error->cause);
    if (!recent_load(request, conversation, &cause) ||
        !conversation_sync(conversation, session->askdb->rules, &has_dropped, &cause))
        return respond_error(request, cause);
    last = conversation_last_memory(conversation);
    options = json_array_size(json_object_get(last, "options"));
    if (!g_str_equal(member_text(last, "status"), "clarify"))
        return respond_problem(request, HTTP_CONFLICT, "not_waiting",
                               "Check the session_id, or ask through /api/v1/prompt.",
                               "no clarifying question about this database waits in that "
                               "conversation");
    return (size_t)option <= options ||
           respond_invalid(request, "body", "option", "is not one of those that were offered");
}

void
api_reply(Request *request)
{
    const gint64 option = member_integer(request->json, "option");
    const char *words = request_text(request, "text");
    g_autofree char *number = g_strdup_printf("%" G_GINT64_FORMAT, option);
    g_autoptr(Session) session = NULL;

    if ((option > 0) == (words != NULL)) {
        respond_invalid(request, "body", NULL, "must have either \"option\" or \"text\"");
        return;
    }
    session = session_take(request, request_text(request, "session_id"));
    if (session != NULL && check_awaits_reply(request, session, option))
        ask(request, session, words ? words : number);
}

/* The question may be another replica's, which cannot be asked while Redis is away. */
static void
respond_not_waiting(Request *request, const char *hint, const char *message)
{
    g_autoptr(GError) cause = NULL;

    if (state_check(request->server->state, &cause))
        respond_problem(request, HTTP_CONFLICT, "not_waiting", hint, "%s", message);
    else
        respond_error(request, cause);
}

void
api_decide(Request *request)
{
    if (flights_decide(request, request_text(request, "conversation"),
                       json_is_true(json_object_get(request->json, "approved")),
                       request_text(request, "sql")))
        respond_empty(request, HTTP_NO_CONTENT);
    else
        respond_not_waiting(request, "Reply to an approval event while its stream is open.",
                            "no statement waits for approval in that conversation");
}

void
api_cancel(Request *request)
{
    if (flights_cancel(request, request_text(request, "conversation")))
        respond_empty(request, HTTP_NO_CONTENT);
    else
        respond_not_waiting(request,
                            "It may have ended. Closing its connection also stops a question.",
                            "that conversation has no question in hand");
}
