/* sql_agent.c: a run's events as SQL Agent's nodes. Its thread is askdb's conversation.
 *
 * askdb routes, rewrites and selects tables within the model call that writes the SQL, so those
 * nodes are reported when that call has ended. */
#include "server/compat/handlers.h"
#include "server/compat/objects.h"
#include "server/compat/telling.h"

typedef struct {
    Request *request;
    const Session *session;
    GString *spoken; /* since the text last started again */
    gboolean is_routed;
    gboolean has_sql;
    gboolean awaits_verdict;
} Nodes;

static GString *
open_node(const char *node)
{
    GString *json = g_string_new("{\"type\":\"node_update\"");

    emit_string_member(json, "node", node);
    return json;
}

/* Takes @json, which is still open. */
static void
send_with(const Nodes *nodes, GString *json, const char *key, const char *text)
{
    emit_string_member(json, key, text);
    telling_send(nodes->request, json);
}

static void
send_token(const Nodes *nodes, const char *text)
{
    if (*text != '\0')
        send_with(nodes, g_string_new("{\"type\":\"token\""), "content", text);
}

static void
route(Nodes *nodes)
{
    if (!nodes->is_routed)
        telling_send(nodes->request, open_node("query_router"));
    nodes->is_routed = TRUE;
}

static void
start(const char *conversation G_GNUC_UNUSED, void *data)
{
    stream_send(((const Nodes *)data)->request,
                "{\"type\":\"start\",\"data\":\"Workflow started\"}");
}

static void
tell_statement(Nodes *nodes, const char *sql)
{
    route(nodes);
    if (!nodes->has_sql) {
        telling_send(nodes->request, open_node("query_rewriter"));
        telling_send(nodes->request, open_node("table_selector"));
    }
    nodes->has_sql = nodes->awaits_verdict = TRUE;
    send_with(nodes, open_node("sql_generator"), "sql", sql);
}

static void
tell_rows(const Nodes *nodes, const AskdbQuery *result)
{
    GString *json = open_node("sql_executor");

    objects_emit_rows(json, "data", result);
    telling_send(nodes->request, json);
}

static void
follow(const AskdbEvent *event, void *data)
{
    Nodes *nodes = data;
    g_autofree char *sql = telling_find_statement(nodes->session, event);

    if (nodes->awaits_verdict &&
        (event->kind == ASKDB_EVENT_ROWS || event->kind == ASKDB_EVENT_OBSERVATION)) {
        telling_send(nodes->request, open_node("sql_validator"));
        nodes->awaits_verdict = FALSE;
    }
    if (sql != NULL) {
        tell_statement(nodes, sql);
    } else if (event->kind == ASKDB_EVENT_ROWS) {
        tell_rows(nodes, event->query);
    } else if (event->kind == ASKDB_EVENT_ANSWER_TEXT) {
        route(nodes);
        g_string_append(nodes->spoken, event->text);
        send_token(nodes, event->text);
    } else if (event->kind == ASKDB_EVENT_ANSWER_RESET) {
        /* A token cannot be taken back. */
        g_string_truncate(nodes->spoken, 0);
        send_token(nodes, "\n\n");
    }
}

static void
tell_ending(Nodes *nodes, const AskdbAnswer *answer)
{
    g_autofree char *text = telling_of_answer(answer);

    if (answer->status == ASKDB_STATUS_FAILED) {
        send_with(nodes, g_string_new("{\"type\":\"error\""), "error", text);
        return;
    }
    route(nodes);
    send_token(nodes, text + (g_str_has_prefix(text, nodes->spoken->str) ? nodes->spoken->len : 0));
    send_with(nodes, open_node(nodes->has_sql ? "response_synthesizer" : "general_agent"),
              "response", text);
    if (answer->status == ASKDB_STATUS_ANSWERED && answer->queries->len > 0)
        telling_send(nodes->request, open_node("visualization_planner"));
    if (answer->chart != NULL) {
        GString *json = open_node("visualization_generator");

        emit_key(json, "visualization");
        telling_send(nodes->request, g_string_append(json, answer->chart));
    }
    stream_send(nodes->request, "{\"type\":\"end\",\"data\":\"Workflow finished\"}");
}

void
sql_agent_chat(Request *request)
{
    g_autoptr(Session) session = session_take(request, NULL);
    g_autoptr(GString) spoken = g_string_new(NULL);
    Nodes nodes = {request, session, spoken};
    const Question question = {request_text(request, "message"), request_text(request, "thread_id"),
                               start, follow, &nodes};
    g_autoptr(AskdbAnswer) answer = session ? server_ask(request, session, &question) : NULL;

    if (answer != NULL)
        tell_ending(&nodes, answer);
}
