#include "server/request.h"

#include "base/text.h"
#include "server/transport.h"

#include <math.h>

#define RETRY_SECONDS 5

const char *
request_header(const Request *request, const char *lower_case_name)
{
    return g_hash_table_lookup(request->headers, lower_case_name);
}

char *
request_cookie(const Request *request, const char *name)
{
    const char *header = request_header(request, "cookie");
    g_auto(GStrv) cookies = g_strsplit(header ? header : "", ";", -1);

    for (char **cookie = cookies; *cookie != NULL; cookie++) {
        if (g_str_has_prefix(g_strstrip(*cookie), name) && (*cookie)[strlen(name)] == '=')
            return g_strdup(*cookie + strlen(name) + 1);
    }
    return NULL;
}

const char *
request_text(const Request *request, const char *name)
{
    const char *text = member_string(request->parameters, name);

    return text ? text : member_string(request->json, name);
}

gboolean
request_wants_stream(const Request *request)
{
    const char *accepted = request_header(request, "accept");

    return json_is_true(json_object_get(request->json, "stream")) ||
           (accepted != NULL && strstr(accepted, "text/event-stream") != NULL &&
            !json_is_false(json_object_get(request->json, "stream")));
}

AskdbStore *
request_store(const Request *request)
{
    return store_share(request->server->store, request->user);
}

void
respond_header(Request *request, const char *name, const char *value)
{
    outbox_add_header(request->outbox, name, value);
}

void
respond_bytes(Request *request, HttpStatus status, const char *type, GBytes *body)
{
    if (type != NULL)
        respond_header(request, "Content-Type", type);
    request->status = status;
    outbox_set_body(request->outbox, body);
}

void
respond_json_text(Request *request, HttpStatus status, char *json)
{
    respond_header(request, "Cache-Control", "no-store");
    respond_bytes(request, status, "application/json", g_bytes_new_take(json, strlen(json)));
}

void
respond_json(Request *request, HttpStatus status, json_t *json)
{
    respond_json_text(request, status, dump_json(json));
    json_decref(json);
}

void
respond_empty(Request *request, HttpStatus status)
{
    respond_bytes(request, status, NULL, g_bytes_new(NULL, 0));
}

void
respond_retry_after(Request *request, double seconds)
{
    g_autofree char *text = g_strdup_printf("%.0f", ceil(MAX(seconds, 1)));

    respond_header(request, "Retry-After", text);
}

/* Takes @detail. */
static gboolean
respond_detail(Request *request, HttpStatus status, json_t *detail, const char *code,
               const char *message, const char *hint)
{
    json_t *problem = json_pack("{so s{ss ss ss}}", "detail", detail, "error", "code", code,
                                "message", message, "hint", hint);

    if (request->status == 0) {
        respond_json(request, status, problem);
    } else {
        g_autofree char *text = NULL;

        json_object_set_new(problem, "type", json_string("error"));
        text = dump_json(problem);
        stream_send(request, text);
        json_decref(problem);
    }
    return FALSE;
}

gboolean
respond_problem(Request *request, HttpStatus status, const char *code, const char *hint,
                const char *format, ...)
{
    g_autofree char *message = NULL;
    g_autofree char *valid = NULL;
    va_list arguments;

    va_start(arguments, format);
    message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    valid = g_utf8_make_valid(message, -1);
    return respond_detail(request, status, json_string(valid), code, valid, hint);
}

gboolean
respond_error(Request *request, const GError *error)
{
    const AskdbError *exported = &(AskdbError){(GError *)error};
    HttpStatus status = error_is(error, ERROR_FAILED) ? HTTP_INTERNAL_ERROR : HTTP_BAD_REQUEST;

    if (askdb_error_is_temporary(exported)) {
        status = HTTP_UNAVAILABLE;
        respond_retry_after(request, RETRY_SECONDS);
    }
    return respond_problem(request, status, askdb_error_code(exported), error_hint(error), "%s",
                           error->message);
}

gboolean
respond_invalid(Request *request, const char *place, const char *field, const char *complaint)
{
    g_autofree char *message = field ? g_strdup_printf("\"%s\" %s", field, complaint)
                                     : g_strdup_printf("the %s %s", place, complaint);

    return respond_detail(
        request, HTTP_UNPROCESSABLE,
        json_pack("[{s[ss*] ss ss}]", "loc", place, field, "msg", message, "type", "value_error"),
        "invalid", message, "See /docs for what this route takes.");
}

void
stream_send(Request *request, const char *json)
{
    g_autofree char *event = g_strconcat("data: ", json, "\n\n", NULL);

    if (request->status == 0) {
        respond_header(request, "Content-Type", "text/event-stream");
        respond_header(request, "Cache-Control", "no-cache");
        respond_header(request, "X-Accel-Buffering", "no");
        request->status = HTTP_OK;
    }
    outbox_stream(request->outbox, event);
}
