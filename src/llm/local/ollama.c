#include "llm/local/ollama.h"

#include "base/cancel.h"
#include "base/text.h"
#include "llm/faults.h"
#include "llm/listing.h"
#include "llm/local/local.h"
#include "llm/route.h"

#define DEFAULT_PORT "11434"
#define QUERY_TIMEOUT_SECONDS 30
/* Smaller models lose their way in a free tool loop. */
#define MIN_PARAMETERS_FOR_TOOLS 2000000000

typedef struct {
    const Caller *caller;
    const char *label;
    StreamReader *reader;
    gboolean has_succeeded;
} Job;

char *
ollama_default_url(void)
{
    const char *host = g_getenv("OLLAMA_HOST");
    g_autoptr(GString) url = g_string_new(host);

    if (strstr(url->str, "://") == NULL) {
        const size_t length = strcspn(url->str, "/");
        const char *colon = g_strrstr_len(url->str, (gssize)length, ":");

        if (colon == NULL || strchr(colon, ']') != NULL)
            g_string_insert(url, (gssize)length, ":" DEFAULT_PORT);
        g_string_prepend(url, "http://");
    }
    /* For the server these mean every address. A client reaches it on loopback. */
    g_string_replace(url, "//0.0.0.0", "//127.0.0.1", 1);
    g_string_replace(url, "//:", "//127.0.0.1:", 1);
    return g_strdup(url->str);
}

char *
ollama_version(const Model *model, const Caller *caller, GError **error)
{
    g_autofree char *url = model_url(model, "/api/version");
    g_auto(Exchange) exchange = {url, .headers = (const char *const *)model->headers,
                                 .timeout_seconds = QUERY_TIMEOUT_SECONDS};
    g_autoptr(json_t) body = NULL;

    if (!http_send(caller, &exchange, error))
        return NULL;
    body = json_loads(exchange.body->str, 0, NULL);
    if (member_string(body, "version") == NULL)
        fail(error, ERROR_CONFIG, "Check OLLAMA_HOST and --base-url.",
             "the server at %s is not Ollama", model->origin);
    return g_strdup(member_string(body, "version"));
}

static void
read_abilities(Model *model, const json_t *shown)
{
    const json_t *capabilities = json_object_get(shown, "capabilities");
    const json_t *facts = json_object_get(shown, "model_info");
    const gint64 parameters = member_integer(facts, "general.parameter_count");
    g_autofree char *context_key =
        g_strconcat("", member_string(facts, "general.architecture"), ".context_length", NULL);
    const gint64 context = member_integer(facts, context_key);

    model->is_small = parameters > 0 ? parameters < SMALL_MODEL_PARAMETERS : model->is_small;
    model->can_use_tools = FALSE;
    for (size_t i = 0; i < json_array_size(capabilities); i++) {
        if (g_strcmp0(json_string_value(json_array_get(capabilities, i)), "tools") == 0)
            model->can_use_tools = parameters == 0 || parameters >= MIN_PARAMETERS_FOR_TOOLS;
    }
    if (context > 0)
        model->context_tokens = MIN(model->context_tokens, (size_t)context);
}

gboolean
ollama_adopt(Model *model, const Caller *caller, const char *name, gboolean *is_found,
             GError **error)
{
    g_autofree char *url = model_url(model, "/api/show");
    g_autoptr(json_t) request = json_pack("{ss}", "model", name);
    g_autofree char *json = dump_json(request);
    g_auto(Exchange) exchange = {url, .headers = (const char *const *)model->headers, .json = json,
                                 .timeout_seconds = QUERY_TIMEOUT_SECONDS};
    g_autoptr(json_t) shown = NULL;

    if (!http_send(caller, &exchange, error))
        return FALSE;
    *is_found = exchange_succeeded(&exchange);
    /* 400 is for a name that Ollama cannot even parse. */
    if (!*is_found)
        return exchange.status == 404 || exchange.status == 400 ||
               fault_from_reply(model, &exchange, error);
    shown = json_loads(exchange.body->str, JSON_ALLOW_NUL, NULL);
    read_abilities(model, shown);
    g_free(model->name);
    model->name = g_strdup(member_string(request, "model"));
    return TRUE;
}

static gboolean
take_job_status(const char *text, void *data, GError **error)
{
    Job *job = data;
    g_autoptr(json_t) status = json_loads(text, 0, NULL);

    if (member_string(status, "error") != NULL)
        return fail(error, ERROR_NOT_SERVED, NULL, "%s", member_string(status, "error"));
    job->has_succeeded = g_strcmp0(member_string(status, "status"), "success") == 0;
    event_send_progress(job->caller, job->label, member_integer(status, "completed"),
                        member_integer(status, "total"));
    return TRUE;
}

static gboolean
take_job_bytes(Exchange *exchange, const char *bytes, size_t size, GError **error)
{
    return stream_reader_feed(((Job *)exchange->data)->reader, bytes, size, error);
}

gboolean
ollama_run_job(const Model *model, const Caller *caller, const char *path, json_t *request,
               const char *label, GError **error)
{
    g_autofree char *url = model_url(model, path);
    g_autofree char *json = dump_json(request);
    Job job = {caller, label};
    g_autoptr(StreamReader) reader = stream_reader_new(FRAMING_LINES, take_job_status, &job);
    g_auto(Exchange) exchange = {url, .json = json, .on_body = take_job_bytes, .data = &job};

    json_decref(request);
    job.reader = reader;
    event_send_progress(job.caller, label, 0, 0);
    /* A request refused up front has its complaint in the body, in the same form. */
    return http_send(caller, &exchange, error) &&
           stream_reader_feed(reader, exchange.body->str, exchange.body->len, error) &&
           stream_reader_finish(reader, error) &&
           (job.has_succeeded || fault_cut_off(model, error));
}

gboolean
ollama_prepare(Model *model, const Caller *caller, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autofree char *version = ollama_version(model, caller, &cause);
    gboolean is_found = FALSE;

    /* A proxy in front of Ollama may pass on nothing but a chat route. */
    if (error_is(cause, ERROR_CONFIG)) {
        if (strstr(model->base_url, "/v1") != NULL)
            route_change_protocol(model, &CHAT_COMPLETIONS);
        return TRUE;
    }
    if (version == NULL)
        return fail_with(error, &cause);
    if (!ollama_adopt(model, caller, model->name, &is_found, error))
        return FALSE;
    return is_found || fail(error, ERROR_CONFIG,
                            "Give --model a name that \"ollama list\" shows, fetch this one with "
                            "\"ollama pull\", "
                            "or use --provider local, which fetches it for you.",
                            "Ollama at %s does not have model \"%s\"", model->origin, model->name);
}

char *
ollama_diagnose(Model *model, const Caller *caller, GError **error)
{
    g_autofree char *version = ollama_version(model, caller, NULL);

    if (version == NULL) {
        route_change_protocol(model, &CHAT_COMPLETIONS);
        return listing_diagnose(model, caller, error);
    }
    if (!ollama_prepare(model, caller, error))
        return NULL;
    return g_strdup_printf("Ollama at %s has %s", model->origin, model->name);
}
