/* mcp.c: one MCP message, answered on the demo shop. There is no model, so "ask" fails. */
#include "fuzz.h"
#include "mcp/protocol.h"

static Askdb *shop;

static void
prepare(void)
{
    shop = open_shop("demo");
    schema_unref(executor_sampled_schema(shop->executor, &(Caller){0}, NULL));
}

static AskdbAnswer *
ask(void *data G_GNUC_UNUSED, const char *question, const char *conversation G_GNUC_UNUSED,
    AskdbError **error G_GNUC_UNUSED)
{
    g_autoptr(AskdbError) failure = askdb_error_new("provider", "there is no model", "Go on.");

    return askdb_answer_from_error(question, failure, NULL, NULL);
}

static AskdbQuery *
run_sql(void *data G_GNUC_UNUSED, const char *sql, AskdbError **error)
{
    return askdb_run_sql(shop, sql, NULL, error);
}

static void
check_reply(const McpMessage *message, const char *text)
{
    g_autoptr(json_t) reply = parse_json(text);
    const json_t *id = json_object_get(reply, "id");
    const json_t *error = json_object_get(reply, "error");
    const json_t *result = json_object_get(reply, "result");
    const json_t *content = json_array_get(json_object_get(result, "content"), 0);

    g_assert_null(strchr(text, '\n'));
    g_assert_cmpuint(json_object_size(reply), ==, 3);
    g_assert_cmpstr(member_text(reply, "jsonrpc"), ==, "2.0");
    if (json_is_integer(message->id))
        g_assert_cmpfloat(json_number_value(id), ==, json_number_value(message->id));
    else
        g_assert_true(json_equal(id, message->id ? message->id : json_null()));
    if (error != NULL) {
        g_assert_cmpfloat(json_number_value(json_object_get(error, "code")), <=, -32000);
        g_assert_cmpstr(member_text(error, "message"), !=, "");
    } else {
        g_assert_true(json_is_object(result));
    }
    if (content != NULL)
        json_decref(parse_json(member_text(content, "text")));
}

static void
answer(const char *bytes, size_t size)
{
    g_autoptr(McpMessage) message = mcp_message_read(bytes, size);
    g_autofree char *reply = NULL;

    /* A request is never passed over. */
    if (!mcp_message_wants_reply(message)) {
        g_assert_true(json_object_get(message->json, "id") == NULL || *message->method == '\0');
        return;
    }
    reply = mcp_reply(message, &(McpHost){shop, NULL, ask, run_sql});
    check_reply(message, reply);
    g_assert_true(strstr(reply, "@example") == NULL || strchr(bytes, '@') != NULL);
}

const Target MCP_TARGET = {"mcp", .take_bytes = answer, .prepare = prepare};
