/* model.c: turn settings into a model: its address, name and key. */
#include "base/text.h"
#include "llm/local/local.h"
#include "llm/providers.h"
#include "llm/route.h"

#include <pthread.h>

#define HOSTED_CONTEXT_TOKENS 100000
#define HOSTED_TIMEOUT_SECONDS 300
/* A model on a processor can take minutes just to read a long prompt. */
#define OLLAMA_TIMEOUT_SECONDS 1200
#define OLLAMA_CONTEXT_TOKENS 8192
/* As in "-1.7b" or ":360m". Not "30b-a3b", a large model's active share, or "-1m", a context. */
#define SMALL_NAME "(?<![a-z0-9.])([0-3](\\.[0-9]+)?b|[1-9][0-9]{2}m)(?![a-z0-9])"

/* @first if it has a value or @second has none. */
static Setting
either(const AskdbConfig *config, Setting first, Setting second)
{
    return second == NO_SETTING || config_text(config, first) || !config_text(config, second)
               ? first
               : second;
}

static gboolean
choose_address(Model *model, const AskdbConfig *config, Setting address, GError **error)
{
    const Provider *provider = model->provider;
    const char *given = config_text(config, address);
    const char *hint =
        provider->has_deployments
            ? "Set AZURE_OPENAI_ENDPOINT or --base-url to https://RESOURCE.openai.azure.com."
            : "Give the server's address, as in --base-url http://localhost:8000/v1.";

    model->base_url = g_strdup(given ? given : provider->base_url);
    if (model->base_url == NULL && provider->is_ollama)
        model->base_url = ollama_default_url();
    if (model->base_url == NULL)
        return fail(error, ERROR_CONFIG, hint, "provider \"%s\" needs a base URL", provider->name);
    model->origin = http_origin(model->base_url);
    if (model->origin == NULL)
        return fail(error, ERROR_CONFIG, hint, "%s is not an http or https URL",
                    given == NULL                 ? "OLLAMA_HOST"
                    : address == SETTING_BASE_URL ? "the base URL"
                                                  : setting_variable(address));
    if (provider->has_deployments) {
        model->api_version = g_strdup(config_text(config, SETTING_OPENAI_API_VERSION));
        if (model->name == NULL)
            model->name = route_deployment(model->base_url);
        if (model->name == NULL)
            return fail(error, ERROR_CONFIG,
                        "Give its name with --model. Azure's portal lists it under Deployments.",
                        "provider \"%s\" needs the name of your deployment", provider->name);
    }
    route_start(model);
    return TRUE;
}

static void
add_header(GStrvBuilder *headers, const char *name, const char *value)
{
    g_autofree char *header = g_strconcat(name, ": ", value, NULL);

    if (value != NULL)
        g_strv_builder_add(headers, header);
}

static void
add_key_headers(GStrvBuilder *headers, const AskdbConfig *config, const Provider *provider,
                Setting key)
{
    g_autofree char *bearer = g_strconcat("Bearer ", config_text(config, key), NULL);

    if (provider->key_header == NULL || (key != provider->key && provider->is_other_key_a_token))
        add_header(headers, "Authorization", bearer);
    else
        add_header(headers, provider->key_header, config_text(config, key));
    if (provider->key == SETTING_OPENAI_API_KEY) {
        add_header(headers, "OpenAI-Organization", config_text(config, SETTING_OPENAI_ORG_ID));
        add_header(headers, "OpenAI-Project", config_text(config, SETTING_OPENAI_PROJECT_ID));
    }
}

static gboolean
choose_key(Model *model, const AskdbConfig *config, Setting address, GStrvBuilder *headers,
           GError **error)
{
    const Provider *provider = model->provider;
    const Setting key = provider->prefers_other_key && config_text(config, provider->other_key)
                            ? provider->other_key
                            : either(config, provider->key, provider->other_key);
    const gboolean is_given = config_text(config, address) != NULL;

    if (key == NO_SETTING)
        return TRUE;
    model->key_variable = setting_variable(key);
    if (config_text(config, key) == NULL) {
        /* A server of the user's own may need none. */
        if (provider->is_key_optional || (is_given && !route_is_provider_s_own(model)))
            return TRUE;
        fail(error, ERROR_CONFIG, NULL, "provider \"%s\" needs a key", provider->name);
        error_set_hint(error, "Set %s, or use --provider local, which needs none.",
                       model->key_variable);
        return FALSE;
    }
    /* The working directory may be someone else's, and its files could name any host. */
    model->is_key_withheld = is_given && config_source(config, address) == SOURCE_FOUND_FILE &&
                             config_source(config, key) == SOURCE_USER &&
                             !route_is_provider_s_own(model);
    if (!model->is_key_withheld) {
        model->key = g_strdup(config_text(config, key));
        add_key_headers(headers, config, provider, key);
    }
    return TRUE;
}

static Extra
choose_extras(const Model *model, const AskdbConfig *config)
{
    const char *refusers = model->provider->refuses_temperature;
    Extra extras = EXTRA_CACHE_CONTROL | EXTRA_CACHE_KEY | EXTRA_INCLUDE;

    if (!model->provider->sends_usage_unasked)
        extras |= EXTRA_STREAM_OPTIONS;
    if (config_text(config, SETTING_TEMPERATURE) != NULL &&
        (refusers == NULL || !g_regex_match_simple(refusers, model->name, 0, 0)))
        extras |= EXTRA_TEMPERATURE;
    return extras;
}

static GRegex *small_name;

static void
compile_small_name(void)
{
    small_name = g_regex_new(SMALL_NAME, G_REGEX_CASELESS, 0, NULL);
}

static gboolean
is_small(const char *name)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, compile_small_name);
    return g_regex_match(small_name, name, 0, NULL);
}

static double
number_or(const AskdbConfig *config, Setting setting, double fallback)
{
    return config_text(config, setting) ? config_number(config, setting) : fallback;
}

Model *
model_new(const AskdbConfig *config, GError **error)
{
    const Provider *provider = provider_choose(config, error);
    g_autoptr(Model) model = g_new0(Model, 1);
    g_autoptr(GStrvBuilder) headers = g_strv_builder_new();
    Setting address;

    if (provider == NULL)
        return NULL;
    model->provider = provider;
    model->name = g_strdup(provider_choose_model(provider, config));
    model->extras = choose_extras(model, config);
    model->temperature = config_number(config, SETTING_TEMPERATURE);
    model->can_use_tools = TRUE;
    model->is_small = model->name != NULL && is_small(model->name);
    model->context_tokens =
        (size_t)number_or(config, SETTING_CONTEXT_TOKENS,
                          provider->is_ollama ? OLLAMA_CONTEXT_TOKENS : HOSTED_CONTEXT_TOKENS);
    model->timeout_seconds =
        number_or(config, SETTING_MODEL_TIMEOUT,
                  provider->is_ollama ? OLLAMA_TIMEOUT_SECONDS : HOSTED_TIMEOUT_SECONDS);
    address = either(config, SETTING_BASE_URL, provider->base_url_variable);
    if (!choose_address(model, config, address, error) ||
        !choose_key(model, config, address, headers, error))
        return NULL;
    if (provider->header != NULL)
        g_strv_builder_add(headers, provider->header);
    model->headers = g_strv_builder_end(headers);
    return g_steal_pointer(&model);
}

void
model_free(Model *model)
{
    if (model == NULL)
        return;
    g_free(model->name);
    g_free(model->base_url);
    g_free(model->origin);
    g_free(model->api_version);
    g_clear_pointer(&model->roots, g_ptr_array_unref);
    g_free(model->key);
    g_strfreev(model->headers);
    g_free(model);
}
