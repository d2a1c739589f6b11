/* routes.c: MCP over HTTP. No session is issued, so any replica can take any request. */
#include "server/routes.h"
#include "mcp/calls.h"
#include "mcp/protocol.h"
#include "server/asking.h"

#define ENCODED_START "=?base64?"
#define ENCODED_END "?="

extern const char embedded_mcp_openapi[];

static McpCalls calls = MCP_CALLS_INIT;

typedef struct {
    Request *request;
    const Session *session;
} Visit;

static AskdbAnswer *
ask(void *data, const char *question, const char *conversation, AskdbError **error)
{
    const Visit *visit = data;
    AskdbAnswer *answer =
        server_ask(visit->request, visit->session, &(Question){question, conversation});

    /* The request has its reply, so nobody reads this. */
    if (answer == NULL)
        *error = askdb_error_new("failed", "the question was not admitted", "");
    return answer;
}

static AskdbQuery *
run_sql(void *data, const char *sql, AskdbError **error)
{
    const Visit *visit = data;

    return server_run_sql(visit->request, visit->session, sql, error);
}

static gboolean
header_is(const Request *request, const char *name, const char *expected)
{
    const char *given = request_header(request, name);
    g_autofree char *digits = g_base64_encode((const guchar *)expected, strlen(expected));
    g_autofree char *encoded = g_strconcat(ENCODED_START, digits, ENCODED_END, NULL);

    return g_strcmp0(given, expected) == 0 ||
           (g_str_equal(name, "mcp-name") && g_strcmp0(given, encoded) == 0);
}

/* A proxy may route by these headers, so they must say what the body says. */
static const char *
find_wrong_header(const Request *request, const McpMessage *message)
{
    const char *tool = member_string(message->params, "name");

    if (!header_is(request, "mcp-protocol-version", message->version))
        return "MCP-Protocol-Version";
    if (!header_is(request, "mcp-method", message->method))
        return "Mcp-Method";
    if (g_str_equal(message->method, "tools/call") && tool != NULL &&
        !header_is(request, "mcp-name", tool))
        return "Mcp-Name";
    return NULL;
}

static void
check_headers(const Request *request, McpMessage *message)
{
    const char *version = request_header(request, "mcp-protocol-version");
    const char *wrong = message->version ? find_wrong_header(request, message) : NULL;

    if (g_str_equal(message->method, "initialize"))
        return;
    if (wrong != NULL) {
        mcp_message_fault(message, RPC_HEADER_MISMATCH,
                          "the header %s is missing, or differs from the body", wrong);
    } else if (message->version == NULL && version != NULL && !mcp_is_handshake_version(version)) {
        g_autofree char *valid = g_utf8_make_valid(version, -1);

        message->is_stateless = TRUE;
        if (!g_str_equal(version, MCP_STATELESS_VERSION))
            mcp_message_refuse_version(message, valid);
    }
}

static HttpStatus
status_of(const McpMessage *message)
{
    if (message->fault == RPC_UNKNOWN_METHOD && message->is_stateless)
        return HTTP_NOT_FOUND;
    if (message->fault == RPC_BAD_JSON || message->fault == RPC_BAD_REQUEST ||
        (message->fault != RPC_OK && message->is_stateless))
        return HTTP_BAD_REQUEST;
    return HTTP_OK;
}

/* Without a session, this is all that tells one user's programs apart. */
static char *
name_client(const Request *request)
{
    return g_strjoin("\n", request->user, request->peer, request_header(request, "user-agent"),
                     NULL);
}

static void
answer(Request *request, McpMessage *message, const char *client)
{
    g_autoptr(Session) session = session_take(request, request_text(request, "session_id"));
    McpCall call = {client, message->id, request->cancel};
    g_autofree char *reply = NULL;

    if (session == NULL)
        return;
    mcp_calls_add(&calls, &call);
    reply = mcp_reply(message, &(McpHost){session->askdb, request->cancel, ask, run_sql,
                                          &(Visit){request, session}});
    mcp_calls_remove(&calls, &call);
    if (request->status == 0)
        respond_json_text(request, status_of(message), g_steal_pointer(&reply));
}

static void
post_message(Request *request)
{
    g_autoptr(McpMessage) message = mcp_message_read(request->body->str, request->body->len);
    g_autofree char *client = name_client(request);

    if (mcp_message_wants_reply(message)) {
        check_headers(request, message);
        answer(request, message, client);
    } else {
        mcp_calls_withdraw(&calls, client, mcp_message_cancelled_id(message));
        respond_empty(request, HTTP_ACCEPTED);
    }
}

const RouteSet MCP_ROUTES = {embedded_mcp_openapi, (const Handler[]){{"mcp", post_message}, {0}}};
