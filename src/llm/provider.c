/* provider.c: turn settings into a model: its provider, address, name and key. */
#include "base/text.h"
#include "llm/chat_completions.h"
#include "llm/local/local.h"

#define HOSTED_CONTEXT_TOKENS 100000
#define HOSTED_TIMEOUT_SECONDS 300
/* A model on a processor can take minutes just to read a long prompt. */
#define OLLAMA_TIMEOUT_SECONDS 1200
#define OLLAMA_CONTEXT_TOKENS 8192
#define NO_KEY SETTING_COUNT

/* With no provider named, the first one here whose key is set is used. */
static const Provider PROVIDERS[] = {
    {"openai", &CHAT_COMPLETIONS, "https://api.openai.com/v1", "gpt-5.4-mini",
     SETTING_OPENAI_API_KEY, .diagnose = chat_completions_diagnose},
    {"anthropic", .key = SETTING_ANTHROPIC_API_KEY},
    {"gemini", .key = SETTING_GEMINI_API_KEY},
    {"groq", &CHAT_COMPLETIONS, "https://api.groq.com/openai/v1", "openai/gpt-oss-120b",
     SETTING_GROQ_API_KEY, .diagnose = chat_completions_diagnose},
    {"deepseek", &CHAT_COMPLETIONS, "https://api.deepseek.com", "deepseek-flash",
     SETTING_DEEPSEEK_API_KEY, .wants_reasoning_back = TRUE, .diagnose = chat_completions_diagnose},
    {"azure", .key = SETTING_AZURE_OPENAI_API_KEY},
    {"ollama", &OLLAMA_CHAT, NULL, "qwen3:4b", NO_KEY, .prepare = ollama_prepare,
     .diagnose = ollama_diagnose},
    {"openai-compatible", &CHAT_COMPLETIONS, NULL, NULL, SETTING_API_KEY,
     .diagnose = chat_completions_diagnose},
    {"local", &OLLAMA_CHAT, NULL, NULL, NO_KEY, .prepare = local_prepare,
     .diagnose = local_diagnose},
};

static const Provider *
choose_provider(const AskdbConfig *config)
{
    const char *name = config_text(config, SETTING_PROVIDER);
    const Provider *provider = PROVIDERS;

    if (name == NULL && config_text(config, SETTING_BASE_URL) != NULL)
        name = "openai-compatible";
    for (; provider < &PROVIDERS[G_N_ELEMENTS(PROVIDERS) - 1]; provider++) {
        if (name ? g_str_equal(provider->name, name)
                 : provider->key != NO_KEY && provider->key != SETTING_API_KEY &&
                       config_text(config, provider->key) != NULL)
            break;
    }
    return provider;
}

static gboolean
choose_address(Model *model, const AskdbConfig *config, GError **error)
{
    const char *given = config_text(config, SETTING_BASE_URL);
    const char *hint = "Give the server's address, as in --base-url http://localhost:8000/v1.";

    model->base_url = g_strdup(given ? given : model->provider->base_url);
    if (model->base_url == NULL && model->protocol == &OLLAMA_CHAT)
        model->base_url = ollama_default_url();
    if (model->base_url == NULL)
        return fail(error, ERROR_CONFIG, hint, "provider \"%s\" needs a base URL",
                    model->provider->name);
    model->origin = http_origin(model->base_url);
    return model->origin != NULL ||
           fail(error, ERROR_CONFIG, hint, "%s is not an http or https URL",
                given ? "the base URL" : "OLLAMA_HOST");
}

static gboolean
choose_key(Model *model, const AskdbConfig *config, GError **error)
{
    Setting key = model->provider->key;

    if (key == NO_KEY)
        return TRUE;
    if (key == SETTING_API_KEY && config_text(config, key) == NULL &&
        config_text(config, SETTING_OPENAI_API_KEY) != NULL)
        key = SETTING_OPENAI_API_KEY;
    model->key_variable = setting_variable(key);
    if (config_text(config, key) == NULL) {
        /* A server of the user's own may need none. */
        if (config_text(config, SETTING_BASE_URL) != NULL)
            return TRUE;
        fail(error, ERROR_CONFIG, NULL, "provider \"%s\" needs a key", model->provider->name);
        error_set_hint(error, "Set %s, or use --provider local, which needs none.",
                       model->key_variable);
        return FALSE;
    }
    /* The working directory may be someone else's, and its files could name any host. */
    model->is_key_withheld = config_source(config, SETTING_BASE_URL) == SOURCE_FOUND_FILE &&
                             config_source(config, key) == SOURCE_USER;
    if (!model->is_key_withheld)
        model->key = g_strdup(config_text(config, key));
    return TRUE;
}

static double
number_or(const AskdbConfig *config, Setting setting, double fallback)
{
    return config_text(config, setting) ? config_number(config, setting) : fallback;
}

Model *
model_new(const AskdbConfig *config, GError **error)
{
    const Provider *provider = choose_provider(config);
    const gboolean is_ollama = provider->protocol == &OLLAMA_CHAT;
    const char *name = config_text(config, SETTING_MODEL);
    g_autoptr(Model) model = g_new0(Model, 1);

    if (provider->protocol == NULL) {
        fail(error, ERROR_CONFIG,
             "Use --provider local, or the service's OpenAI-compatible address with "
             "--provider openai-compatible --base-url URL and ASKDB_API_KEY.",
             "this version cannot use provider \"%s\"", provider->name);
        return NULL;
    }
    model->provider = provider;
    model->protocol = provider->protocol;
    model->name = g_strdup(name ? name : provider->default_model);
    model->can_use_tools = TRUE;
    model->context_tokens = (size_t)number_or(
        config, SETTING_CONTEXT_TOKENS, is_ollama ? OLLAMA_CONTEXT_TOKENS : HOSTED_CONTEXT_TOKENS);
    model->timeout_seconds = number_or(config, SETTING_MODEL_TIMEOUT,
                                       is_ollama ? OLLAMA_TIMEOUT_SECONDS : HOSTED_TIMEOUT_SECONDS);
    return choose_address(model, config, error) && choose_key(model, config, error)
               ? g_steal_pointer(&model)
               : NULL;
}

void
model_free(Model *model)
{
    if (model == NULL)
        return;
    g_free(model->name);
    g_free(model->base_url);
    g_free(model->origin);
    g_free(model->key);
    g_free(model);
}

char *
model_url(const Model *model, const char *path)
{
    const char *query = model->base_url + strcspn(model->base_url, "?#");
    g_autofree char *base = g_strndup(model->base_url, (gsize)(query - model->base_url));

    for (char *end = base + strlen(base); end > base && end[-1] == '/';)
        *--end = '\0';
    /* People paste the whole endpoint as often as its base. */
    if (g_str_has_suffix(base, model->protocol->path))
        base[strlen(base) - strlen(model->protocol->path)] = '\0';
    /* Ollama's own routes stand beside its /v1, not under it. */
    if (model->protocol == &OLLAMA_CHAT && g_str_has_suffix(base, "/v1"))
        base[strlen(base) - strlen("/v1")] = '\0';
    return g_strconcat(base, path, query, NULL);
}
