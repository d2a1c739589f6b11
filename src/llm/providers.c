#include "llm/providers.h"

#include "base/text.h"
#include "llm/listing.h"
#include "llm/local/local.h"

#define COMPATIBLE "openai-compatible"
#define LOCAL "local"

/* With no provider named, the first one here whose key is set is used. */
static const Provider PROVIDERS[] = {
    {"openai", &OPENAI_RESPONSES, "gpt-5.4-mini", SETTING_OPENAI_API_KEY, NO_SETTING,
     SETTING_OPENAI_BASE_URL, "https://api.openai.com", "/v1",
     .refuses_temperature = "^(gpt-[5-9]|o\\d)", .may_be_compatible = TRUE,
     .diagnose = listing_diagnose},
    {"anthropic", &ANTHROPIC_MESSAGES, "claude-sonnet-5-5", SETTING_ANTHROPIC_API_KEY,
     SETTING_ANTHROPIC_AUTH_TOKEN, SETTING_ANTHROPIC_BASE_URL, "https://api.anthropic.com", "/v1",
     "x-api-key", "anthropic-version: 2023-06-01",
     .refuses_temperature = "^claude-(?!3|[a-z]+-4(-[0-6])?(-\\d{8})?$)",
     .is_other_key_a_token = TRUE, .lists_some_models = TRUE, .sdk_adds_version = TRUE,
     .diagnose = listing_diagnose},
    /* Not /v1, which lacks the aliases such as gemini-flash-latest. */
    {"gemini", &GEMINI_CONTENT, "gemini-3.8-flash", SETTING_GEMINI_API_KEY, SETTING_GOOGLE_API_KEY,
     SETTING_GOOGLE_GEMINI_BASE_URL, "https://generativelanguage.googleapis.com", "/v1beta",
     "x-goog-api-key", .lists_some_models = TRUE, .sdk_adds_version = TRUE,
     .diagnose = listing_diagnose},
    {"groq", &CHAT_COMPLETIONS, "openai/gpt-oss-120b", SETTING_GROQ_API_KEY, NO_SETTING,
     SETTING_GROQ_BASE_URL, "https://api.groq.com", "/openai/v1", .sdk_adds_version = TRUE,
     .sends_usage_unasked = TRUE, .diagnose = listing_diagnose},
    {"deepseek", &CHAT_COMPLETIONS, "deepseek-flash", SETTING_DEEPSEEK_API_KEY, NO_SETTING,
     SETTING_DEEPSEEK_BASE_URL, "https://api.deepseek.com", .wants_reasoning_back = TRUE,
     .diagnose = listing_diagnose},
    {"azure", &CHAT_COMPLETIONS, NULL, SETTING_AZURE_OPENAI_API_KEY, SETTING_AZURE_OPENAI_AD_TOKEN,
     SETTING_AZURE_OPENAI_ENDPOINT, NULL, "/openai/v1", "api-key", .is_other_key_a_token = TRUE,
     .prefers_other_key = TRUE, .sdk_adds_version = TRUE, .has_deployments = TRUE,
     .diagnose = listing_diagnose},
    /* Ollama's plain qwen3:4b cannot stop thinking, and would spend its output limit on that. */
    {"ollama", &OLLAMA_CHAT, "qwen3:4b-instruct", SETTING_OLLAMA_API_KEY, NO_SETTING, NO_SETTING,
     NULL, "/v1", .is_key_optional = TRUE, .sdk_adds_version = TRUE, .may_be_compatible = TRUE,
     .is_ollama = TRUE, .prepare = ollama_prepare, .diagnose = ollama_diagnose},
    {COMPATIBLE, &CHAT_COMPLETIONS, NULL, SETTING_API_KEY, SETTING_OPENAI_API_KEY,
     SETTING_OPENAI_BASE_URL, .is_key_optional = TRUE, .diagnose = listing_diagnose},
    {LOCAL, &OLLAMA_CHAT, NULL, NO_SETTING, NO_SETTING, NO_SETTING, .is_key_optional = TRUE,
     .is_ollama = TRUE, .prepare = local_prepare, .diagnose = local_diagnose},
};

static const Provider *
find(const char *name)
{
    for (size_t i = 0; name != NULL && i < G_N_ELEMENTS(PROVIDERS); i++) {
        if (g_str_equal(name, PROVIDERS[i].name))
            return &PROVIDERS[i];
    }
    for (size_t i = 0; name != NULL && i < G_N_ELEMENTS(PROVIDERS); i++) {
        if (name_distance(name, PROVIDERS[i].name) == 0)
            return &PROVIDERS[i];
    }
    return NULL;
}

const Provider *
provider_choose(const AskdbConfig *config, GError **error)
{
    const char *borrowed = config_text(config, SETTING_LLM_PROVIDER);
    const Provider *named = find(config_text(config, SETTING_PROVIDER));

    if (named != NULL || find(borrowed) != NULL)
        return named ? named : find(borrowed);
    if (config_text(config, SETTING_BASE_URL) != NULL)
        return find(COMPATIBLE);
    if (borrowed != NULL) {
        g_free(setting_read_value(SETTING_PROVIDER, borrowed, error));
        g_prefix_error(error, "LLM_PROVIDER: ");
        return NULL;
    }
    for (const Provider *provider = PROVIDERS; !provider->is_key_optional; provider++) {
        if (config_text(config, provider->key) != NULL)
            return provider;
    }
    return find(config_text(config, SETTING_OPENAI_BASE_URL) ? COMPATIBLE : LOCAL);
}

/* AGENT_MODEL was written for the provider in LLM_PROVIDER, which is one of two by default. */
static gboolean
is_agent_model_for(const Provider *provider, const AskdbConfig *config)
{
    const char *borrowed = config_text(config, SETTING_LLM_PROVIDER);

    return borrowed ? provider == find(borrowed)
                    : provider == find("anthropic") || provider == find("groq");
}

const char *
provider_choose_model(const Provider *provider, const AskdbConfig *config)
{
    const char *name = config_text(config, SETTING_MODEL);

    if (name == NULL && provider == find("groq"))
        name = config_text(config, SETTING_GROQ_MODEL);
    if (name == NULL && is_agent_model_for(provider, config))
        name = config_text(config, SETTING_AGENT_MODEL);
    return name ? name : provider->default_model;
}
