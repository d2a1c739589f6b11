#include "llm/embedding.h"

#include "base/cancel.h"
#include "base/text.h"
#include "llm/embedding_wire.h"
#include "llm/faults.h"
#include "llm/providers.h"
#include "llm/retry.h"
#include "llm/route.h"

#include <math.h>

#define LOCAL "local"
#define DEFAULT_LOCAL_MODEL "sentence-transformers/all-MiniLM-L6-v2"
/* Less than a chat model gets, since the question can do without. */
#define MAX_TIMEOUT_SECONDS 120
#define LOCAL_HINT "Set embedding_model to \"" LOCAL "\", which needs only Ollama, or unset it."
#define NAME_HINT                                                                                  \
    "Set embedding_model to one of that server's embedding models, or to \"" LOCAL "\"."

struct Embedder {
    Model *model;
    const Caller *caller;
    char *identity;
    size_t dimensions; /* 0 before the first reply */
};

/* The name in "local:NAME", or NULL for a model of the provider's. */
static const char *
local_name(const char *setting)
{
    if (g_str_equal(setting, LOCAL) || g_str_equal(setting, LOCAL ":"))
        return DEFAULT_LOCAL_MODEL;
    return g_str_has_prefix(setting, LOCAL ":") ? setting + strlen(LOCAL ":") : NULL;
}

static Model *
choose_model(const AskdbConfig *given, GError **error)
{
    const char *name = config_text(given, SETTING_EMBEDDING_MODEL);
    const Provider *provider = provider_choose(given, NULL);
    g_autoptr(AskdbConfig) config = config_copy(given);
    g_autoptr(Model) model = NULL;

    /* Another provider's base URL is not where Ollama is. */
    if (local_name(name) != NULL && (provider == NULL || !g_str_equal(provider->name, LOCAL))) {
        config_set(config, SETTING_PROVIDER, LOCAL, SOURCE_USER, NULL);
        config_set(config, SETTING_BASE_URL, "", SOURCE_USER, NULL);
    }
    if (!config_set(config, SETTING_MODEL, local_name(name) ? local_name(name) : name,
                    config_source(given, SETTING_EMBEDDING_MODEL), error))
        return NULL;
    model = model_new(config, error);
    if (model != NULL && embedding_wire_beside(model->protocol) == NULL) {
        fail(error, ERROR_CONFIG, LOCAL_HINT, "provider \"%s\" has no embedding models",
             model->provider->name);
        return NULL;
    }
    return g_steal_pointer(&model);
}

/* The hints of llm/ that name --model are about the model that answers. */
static gboolean
fail_embedding(GError **error, GError **cause)
{
    const char *hint = error_hint(*cause);

    if (!error_is(*cause, ERROR_CANCELLED) &&
        (hint == NULL || strstr(hint, "--model") != NULL || error_is(*cause, ERROR_CONTEXT)))
        error_set_hint(cause, NAME_HINT);
    return fail_with(error, cause);
}

char *
embedder_diagnose(const AskdbConfig *config, const Caller *caller, GError **error)
{
    g_autoptr(Model) model = choose_model(config, error);
    g_autoptr(GError) cause = NULL;
    char *state = model ? model->provider->diagnose(model, caller, &cause) : NULL;

    if (cause != NULL)
        fail_embedding(error, &cause);
    return state;
}

Embedder *
embedder_open(const AskdbConfig *config, const Caller *caller, GError **error)
{
    g_autoptr(Embedder) embedder = g_new0(Embedder, 1);
    g_autoptr(GError) cause = NULL;
    Model *model = embedder->model = choose_model(config, error);

    if (model == NULL)
        return NULL;
    embedder->caller = caller;
    if (model->provider->prepare != NULL &&
        !model->provider->prepare(model, embedder->caller, &cause)) {
        fail_embedding(error, &cause);
        return NULL;
    }
    if (model->provider->has_deployments)
        route_replace_deployment(model);
    /* Ollama's names mean one model wherever it runs; another server's may not. */
    embedder->identity =
        g_strconcat(model->provider->is_ollama ? "ollama" : model->origin, " ", model->name, NULL);
    return g_steal_pointer(&embedder);
}

void
embedder_free(Embedder *embedder)
{
    if (embedder == NULL)
        return;
    model_free(embedder->model);
    g_free(embedder->identity);
    g_free(embedder);
}

const char *
embedder_identity(const Embedder *embedder)
{
    return embedder->identity;
}

static char *
write_request(const Model *model, const char *const *texts, guint count)
{
    g_autoptr(json_t) clipped = json_array();
    g_autoptr(json_t) request = NULL;

    for (guint i = 0; i < count; i++) {
        g_autofree char *text = text_clip_line(texts[i], MAX_EMBEDDED_CHARACTERS);

        /* Servers refuse an empty text. */
        json_array_append_new(clipped, json_string(text_is_blank(text) ? "-" : text));
    }
    request = embedding_wire_beside(model->protocol)->write_request(model->name, clipped);
    return dump_json(request);
}

static gboolean
append_vector(GArray *numbers, const json_t *vector, size_t dimensions)
{
    if (json_array_size(vector) != dimensions)
        return FALSE;
    for (size_t i = 0; i < dimensions; i++) {
        const json_t *number = json_array_get(vector, i);

        if (!json_is_number(number) || fabs(json_number_value(number)) > FLT_MAX)
            return FALSE;
        g_array_append_vals(numbers, &(float){(float)json_number_value(number)}, 1);
    }
    return TRUE;
}

static GArray *
read_reply(Embedder *embedder, const GString *body, guint count, GError **error)
{
    const EmbeddingWire *wire = embedding_wire_beside(embedder->model->protocol);
    g_autoptr(json_t) reply = json_loadb(body->str, body->len, 0, NULL);
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(float));
    gboolean is_sound;

    if (embedder->dimensions == 0)
        embedder->dimensions = json_array_size(wire->find_vector(reply, 0));
    is_sound = embedder->dimensions > 0 && embedder->dimensions <= MAX_EMBEDDING_DIMENSIONS;
    for (guint i = 0; is_sound && i < count; i++)
        is_sound = append_vector(numbers, wire->find_vector(reply, i), embedder->dimensions);
    if (!is_sound) {
        fail(error, ERROR_PROVIDER, NAME_HINT,
             "%s did not send a vector for each text, all of one length up to %d",
             embedder->model->origin, MAX_EMBEDDING_DIMENSIONS);
        return NULL;
    }
    return g_steal_pointer(&numbers);
}

GArray *
embedder_embed(Embedder *embedder, const char *const *texts, guint count, GError **error)
{
    Model *model = embedder->model;
    g_autofree char *json = write_request(model, texts, count);

    for (int retries = 0;;) {
        g_autofree char *url = model_url(model, embedding_wire_beside(model->protocol)->path);
        g_auto(Exchange) exchange = {
            url, .headers = (const char *const *)model->headers, .json = json,
            .timeout_seconds = MIN(model->timeout_seconds, MAX_TIMEOUT_SECONDS)};
        g_autoptr(GError) cause = NULL;
        double wait;

        if (http_send(embedder->caller, &exchange, &cause)) {
            if (exchange_succeeded(&exchange))
                return read_reply(embedder, exchange.body, count, error);
            if (route_is_missing(&exchange) && route_try_next(model))
                continue;
            fault_from_reply(model, &exchange, &cause);
        }
        wait = retry_plan(&exchange, &cause, retries++);
        if (wait < 0) {
            fail_embedding(error, &cause);
            return NULL;
        }
        if (!cancel_sleep(embedder->caller->cancel, wait, error))
            return NULL;
    }
}
