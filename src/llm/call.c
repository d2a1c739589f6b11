/* call.c: one model call: send, read the stream to its end marker, and try again where
 * that may help. */
#include "base/cancel.h"
#include "base/text.h"
#include "llm/adapt.h"
#include "llm/faults.h"
#include "llm/history.h"
#include "llm/retry.h"
#include "llm/route.h"

typedef struct {
    const Model *model;
    Reply *reply;
    StreamReader *reader;
} Attempt;

static gboolean
take_message(const char *message, void *data, GError **error)
{
    Attempt *attempt = data;
    Reply *reply = attempt->reply;

    if (reply->is_complete)
        return TRUE;
    if (!attempt->model->protocol->read_message(attempt->model, message, reply, error))
        return FALSE;
    return (reply->bytes <= MAX_REPLY_BYTES && reply->message->calls->len <= MAX_REPLY_CALLS) ||
           fail(error, ERROR_PROVIDER, "The model is running on; ask again, or try another.",
                "the model's reply is longer than %d bytes or %d tool calls", MAX_REPLY_BYTES,
                MAX_REPLY_CALLS);
}

static gboolean
take_bytes(Exchange *exchange, const char *bytes, size_t size, GError **error)
{
    Attempt *attempt = exchange->data;

    if (!stream_reader_feed(attempt->reader, bytes, size, error))
        return FALSE;
    exchange->is_complete = attempt->reply->is_complete;
    return TRUE;
}

static gboolean
try_once(const Model *model, const Caller *caller, Exchange *exchange, Reply *reply, GError **error)
{
    Attempt attempt = {model, reply};
    g_autoptr(StreamReader) reader =
        stream_reader_new(model->protocol->framing, take_message, &attempt);
    const char *type;
    gboolean is_received;

    attempt.reader = reader;
    exchange->on_body = take_bytes;
    exchange->data = &attempt;
    is_received = http_send(caller, exchange, error);
    exchange->data = NULL;
    if (!is_received)
        return FALSE;
    if (!exchange_succeeded(exchange))
        return fault_from_reply(model, exchange, error);
    if (!stream_reader_finish(reader, error))
        return FALSE;
    if ((reply->is_complete || model->protocol->ends_by_closing) && reply->finish != FINISH_NONE)
        return TRUE;
    type = exchange_header(exchange, "content-type");
    if (type != NULL && g_str_has_prefix(type, "text/html"))
        return fail(error, ERROR_CONFIG, "Check the base URL; it often ends in /v1.",
                    "%s sent a web page instead of a model's reply", model->origin);
    return fault_cut_off(model, error);
}

/* Seconds until the next try, or a negative number for none. */
static double
plan_retry(const ModelRequest *request, const Exchange *exchange, GError **cause, int retries)
{
    /* With tools, the agent tells the model of its mistake instead. */
    if (error_is(*cause, ERROR_MODEL_SLIP)) {
        if (request->tools != NULL)
            return -1;
        error_set_hint(cause, "This model calls tools unasked; use --mode tools.");
        return retries < MAX_RETRIES ? 0 : -1;
    }
    return retry_plan(exchange, cause, retries);
}

/* The tree is several times the size of its text, so it is not kept during the wait. */
static char *
write_body(const Model *model, const ModelRequest *request)
{
    g_autoptr(json_t) body = model->protocol->write_request(model, request);
    char *text = dump_json(body);

    return g_realloc(text, strlen(text) + 1);
}

Reply *
model_call(Model *model, const Caller *caller, const ModelRequest *request, GError **error)
{
    for (int retries = 0;;) {
        g_autofree char *url = model_url(model, model->protocol->path);
        g_autofree char *context = history_check(model->protocol, request);
        g_autofree char *json = write_body(model, request);
        g_auto(Exchange) exchange = {url, .headers = (const char *const *)model->headers,
                                     .json = json, .timeout_seconds = model->timeout_seconds};
        g_autoptr(Reply) reply = reply_new(caller, request->watcher, request->watcher_data);
        g_autoptr(GError) cause = NULL;
        double wait;

        if (try_once(model, caller, &exchange, reply, &cause)) {
            reply_end(reply);
            history_seal(reply->message, context);
            return g_steal_pointer(&reply);
        }
        reply_discard_text(reply);
        if (!error_is(cause, ERROR_CANCELLED) &&
            adapt_to_rejection(model, request, &exchange, caller))
            continue;
        wait = plan_retry(request, &exchange, &cause, retries);
        if (wait < 0) {
            fail_with(error, &cause);
            return NULL;
        }
        event_send(caller, &(AskdbEvent){ASKDB_EVENT_RETRY, cause->message, .attempt = ++retries});
        if (!cancel_sleep(caller->cancel, wait, error))
            return NULL;
    }
}
