#include "base/settings.h"

#include "base/error.h"
#include "base/setting_value.h"
#include "base/text.h"

#define MAX_NAME_BYTES 80
#define NAME_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-. "

static const char *const PROVIDERS[] = {"openai",   "anthropic", "gemini", "groq",
                                        "deepseek", "azure",     "ollama", "openai-compatible",
                                        "local",    NULL};
static const char *const MODES[] = {"tools", "direct", NULL};
static const char *const SIGHTS[] = {"schema", "samples", "results", NULL};
static const char *const PRESETS[] = {"default", "strict", "none", NULL};

static const SettingSpec SPECS[SETTING_COUNT] = {
    [SETTING_DB] = {"db", "ASKDB_DB", KIND_TEXT},
    [SETTING_PROVIDER] = {"provider", "ASKDB_PROVIDER", KIND_CHOICE, .choices = PROVIDERS},
    [SETTING_MODEL] = {"model", "ASKDB_MODEL", KIND_TEXT},
    [SETTING_BASE_URL] = {"base_url", "ASKDB_BASE_URL", KIND_TEXT},
    [SETTING_MODE] = {"mode", "ASKDB_MODE", KIND_CHOICE, .choices = MODES},
    [SETTING_TEMPERATURE] = {"temperature", "ASKDB_TEMPERATURE", KIND_FRACTION, NULL, 0, 2},
    [SETTING_STORE] = {"store", "ASKDB_STORE", KIND_TEXT},
    [SETTING_METRICS] = {"metrics", "ASKDB_METRICS", KIND_PATH},
    [SETTING_DBT] = {"dbt", "ASKDB_DBT", KIND_PATH},
    [SETTING_EMBEDDING_MODEL] = {"embedding_model", "ASKDB_EMBEDDING_MODEL", KIND_TEXT},
    [SETTING_PROFILE_SECONDS] = {"profile_seconds", "ASKDB_PROFILE_SECONDS", KIND_SECONDS, "10", 0,
                                 86400},
    [SETTING_SCHEMA_TOKENS] = {"schema_tokens", "ASKDB_SCHEMA_TOKENS", KIND_COUNT, NULL, 100, 1e7},
    [SETTING_TRACE] = {"trace", "ASKDB_TRACE", KIND_SWITCH, "true"},
    [SETTING_TRACE_DIR] = {"trace_dir", "ASKDB_TRACE_DIR", KIND_PATH},
    [SETTING_TRACE_DAYS] = {"trace_days", "ASKDB_TRACE_DAYS", KIND_COUNT, "30", 1, 36500},
    [SETTING_MAX_TRACES] = {"max_traces", "ASKDB_MAX_TRACES", KIND_COUNT, "1000", 1, 1e6},
    [SETTING_PRICE_INPUT] = {"price_input", "ASKDB_PRICE_INPUT", KIND_FRACTION, NULL, 0, 1e6},
    [SETTING_PRICE_CACHED] = {"price_cached", "ASKDB_PRICE_CACHED", KIND_FRACTION, NULL, 0, 1e6},
    [SETTING_PRICE_OUTPUT] = {"price_output", "ASKDB_PRICE_OUTPUT", KIND_FRACTION, NULL, 0, 1e6},
    [SETTING_SHOW_SQL] = {"show_sql", "ASKDB_SHOW_SQL", KIND_SWITCH, "true"},
    [SETTING_MAX_ROWS] = {"max_rows", "ASKDB_MAX_ROWS", KIND_COUNT, "1000", 1, 1e8},
    [SETTING_MAX_RESULT_BYTES] = {"max_result_bytes", "ASKDB_MAX_RESULT_BYTES", KIND_COUNT,
                                  "16000000", 1000, 1e9},
    [SETTING_TIMEOUT] = {"timeout", "ASKDB_TIMEOUT", KIND_SECONDS, "30", 0.001, 86400},
    [SETTING_MODEL_TIMEOUT] = {"model_timeout", "ASKDB_MODEL_TIMEOUT", KIND_SECONDS, NULL, 0.001,
                               86400},
    [SETTING_CONTEXT_TOKENS] = {"context_tokens", "ASKDB_CONTEXT_TOKENS", KIND_COUNT, NULL, 512,
                                1e7},
    [SETTING_MAX_QUERIES] = {"max_queries", "ASKDB_MAX_QUERIES", KIND_COUNT, "3", 1, 100},
    [SETTING_MAX_REPAIRS] = {"max_repairs", "ASKDB_MAX_REPAIRS", KIND_COUNT, "3", 0, 100},
    [SETTING_COACH] = {"coach", "ASKDB_COACH", KIND_SWITCH},
    [SETTING_VOTES] = {"votes", "ASKDB_VOTES", KIND_COUNT, "1", 1, 5},
    [SETTING_MEND] = {"mend", "ASKDB_MEND", KIND_SWITCH, "true"},
    [SETTING_MAX_REFINEMENTS] = {"max_refinements", "ASKDB_MAX_REFINEMENTS", KIND_COUNT, "2", 0,
                                 100},
    [SETTING_PROBE_SECONDS] = {"probe_seconds", "ASKDB_PROBE_SECONDS", KIND_SECONDS, "1", 0, 86400},
    [SETTING_MAX_CALLS_PER_QUERY] = {"max_calls_per_query", "ASKDB_MAX_CALLS_PER_QUERY", KIND_COUNT,
                                     "6", 1, 1000},
    [SETTING_MAX_TOOL_CALLS] = {"max_tool_calls", "ASKDB_MAX_TOOL_CALLS", KIND_COUNT, "24", 1,
                                1000},
    [SETTING_MAX_COST] = {"max_cost", "ASKDB_MAX_COST", KIND_COUNT, NULL, 1, 1e18},
    [SETTING_APPROVE] = {"approve", "ASKDB_APPROVE", KIND_SWITCH, "false"},
    [SETTING_MODEL_SEES] = {"model_sees", "ASKDB_MODEL_SEES", KIND_CHOICE, "results",
                            .choices = SIGHTS},
    [SETTING_HIDE_PRESET] = {"hide_preset", "ASKDB_HIDE_PRESET", KIND_CHOICE, "default",
                             .choices = PRESETS},
    [SETTING_HIDE_COLUMNS] = {"hide_columns", "ASKDB_HIDE_COLUMNS", KIND_LIST},
    [SETTING_SHOW_COLUMNS] = {"show_columns", "ASKDB_SHOW_COLUMNS", KIND_LIST},
    [SETTING_ALLOW_TABLES] = {"allow_tables", "ASKDB_ALLOW_TABLES", KIND_LIST},
    [SETTING_DENY_TABLES] = {"deny_tables", "ASKDB_DENY_TABLES", KIND_LIST},
    [SETTING_ALLOW_SCHEMAS] = {"allow_schemas", "ASKDB_ALLOW_SCHEMAS", KIND_LIST},
    [SETTING_DENY_SCHEMAS] = {"deny_schemas", "ASKDB_DENY_SCHEMAS", KIND_LIST},
    [SETTING_ALLOW_FUNCTIONS] = {"allow_functions", "ASKDB_ALLOW_FUNCTIONS", KIND_LIST},
    [SETTING_LISTEN] = {"listen", "ASKDB_LISTEN", KIND_TEXT, "127.0.0.1"},
    [SETTING_PORT] = {"port", "ASKDB_PORT", KIND_COUNT, "8000", 0, 65535},
    [SETTING_PUBLIC_URL] = {"public_url", "ASKDB_PUBLIC_URL", KIND_TEXT},
    [SETTING_ALLOW_HOSTS] = {"allow_hosts", "ASKDB_ALLOW_HOSTS", KIND_LIST},
    [SETTING_CORS_ORIGINS] = {"cors_origins", "ASKDB_CORS_ORIGINS", KIND_LIST},
    [SETTING_TRUSTED_PROXIES] = {"trusted_proxies", "ASKDB_TRUSTED_PROXIES", KIND_LIST},
    [SETTING_TOKEN] = {"token", "ASKDB_TOKEN", KIND_SECRET},
    [SETTING_NO_SIGN_IN] = {"no_sign_in", "ASKDB_NO_SIGN_IN", KIND_SWITCH, "false"},
    [SETTING_ALLOW_USERS] = {"allow_users", "ASKDB_ALLOW_USERS", KIND_LIST},
    [SETTING_ALLOW_VERIFY] = {"allow_verify", "ASKDB_ALLOW_VERIFY", KIND_LIST},
    [SETTING_ALLOW_DB_HOSTS] = {"allow_db_hosts", "ASKDB_ALLOW_DB_HOSTS", KIND_LIST},
    [SETTING_ALLOW_DB_FOLDERS] = {"allow_db_folders", "ASKDB_ALLOW_DB_FOLDERS", KIND_LIST},
    [SETTING_SECRET_KEY] = {"secret_key", "ASKDB_SECRET_KEY", KIND_SECRET},
    [SETTING_SESSION_DAYS] = {"session_days", "ASKDB_SESSION_DAYS", KIND_COUNT, "30", 1, 3650},
    [SETTING_MAX_REQUESTS] = {"max_requests", "ASKDB_MAX_REQUESTS", KIND_COUNT, "2000", 1, 100000},
    [SETTING_MAX_CONNECTIONS] = {"max_connections", "ASKDB_MAX_CONNECTIONS", KIND_COUNT, "16", 1,
                                 1000},
    [SETTING_USER_REQUESTS] = {"user_requests_a_minute", "ASKDB_USER_REQUESTS_A_MINUTE", KIND_COUNT,
                               NULL, 1, 1e9},
    [SETTING_USER_QUESTIONS] = {"user_questions_at_once", "ASKDB_USER_QUESTIONS_AT_ONCE",
                                KIND_COUNT, NULL, 1, 1e6},
    [SETTING_USER_TOKENS] = {"user_tokens_a_day", "ASKDB_USER_TOKENS_A_DAY", KIND_COUNT, NULL, 1,
                             1e15},
    [SETTING_SHUTDOWN_SECONDS] = {"shutdown_seconds", "ASKDB_SHUTDOWN_SECONDS", KIND_SECONDS, "60",
                                  0, 86400},
    [SETTING_AUDIT_LOG] = {"audit_log", "ASKDB_AUDIT_LOG", KIND_PATH},
    [SETTING_OIDC_ISSUER] = {"oidc_issuer", "ASKDB_OIDC_ISSUER", KIND_TEXT},
    [SETTING_REDIS_URL] = {"redis_url", "REDIS_URL", KIND_SECRET},
    [SETTING_JWT_SECRET_ACCESS_KEY] = {"jwt_secret_access_key", "JWT_SECRET_ACCESS_KEY",
                                       KIND_SECRET},
    [SETTING_JWT_SECRET_REFRESH_KEY] = {"jwt_secret_refresh_key", "JWT_SECRET_REFRESH_KEY",
                                        KIND_SECRET},
    [SETTING_JWT_ACCESS_TOKEN_EXPIRE_MINUTES] = {"jwt_access_token_expire_minutes",
                                                 "JWT_ACCESS_TOKEN_EXPIRE_MINUTES", KIND_TEXT},
    [SETTING_JWT_REFRESH_TOKEN_EXPIRE_DAYS] = {"jwt_refresh_token_expire_days",
                                               "JWT_REFRESH_TOKEN_EXPIRE_DAYS", KIND_TEXT},
    [SETTING_GOOGLE_CLIENT_ID] = {"google_client_id", "GOOGLE_CLIENT_ID", KIND_TEXT},
    [SETTING_GOOGLE_CLIENT_SECRET] = {"google_client_secret", "GOOGLE_CLIENT_SECRET", KIND_SECRET},
    [SETTING_GOOGLE_REDIRECT_URI] = {"google_redirect_uri", "GOOGLE_REDIRECT_URI", KIND_TEXT},
    [SETTING_MAIL_SERVER] = {"mail_server", "MAIL_SERVER", KIND_TEXT},
    [SETTING_MAIL_PORT] = {"mail_port", "MAIL_PORT", KIND_TEXT},
    [SETTING_MAIL_USERNAME] = {"mail_username", "MAIL_USERNAME", KIND_TEXT},
    [SETTING_MAIL_PASSWORD] = {"mail_password", "MAIL_PASSWORD", KIND_SECRET},
    [SETTING_MAIL_FROM] = {"mail_from", "MAIL_FROM", KIND_TEXT},
    [SETTING_API_KEY] = {"api_key", "ASKDB_API_KEY", KIND_SECRET},
    [SETTING_OPENAI_API_KEY] = {"openai_api_key", "OPENAI_API_KEY", KIND_SECRET},
    [SETTING_ANTHROPIC_API_KEY] = {"anthropic_api_key", "ANTHROPIC_API_KEY", KIND_SECRET},
    [SETTING_GEMINI_API_KEY] = {"gemini_api_key", "GEMINI_API_KEY", KIND_SECRET},
    [SETTING_GROQ_API_KEY] = {"groq_api_key", "GROQ_API_KEY", KIND_SECRET},
    [SETTING_DEEPSEEK_API_KEY] = {"deepseek_api_key", "DEEPSEEK_API_KEY", KIND_SECRET},
    [SETTING_AZURE_OPENAI_API_KEY] = {"azure_openai_api_key", "AZURE_OPENAI_API_KEY", KIND_SECRET},
    [SETTING_GOOGLE_API_KEY] = {"google_api_key", "GOOGLE_API_KEY", KIND_SECRET},
    [SETTING_ANTHROPIC_AUTH_TOKEN] = {"anthropic_auth_token", "ANTHROPIC_AUTH_TOKEN", KIND_SECRET},
    [SETTING_AZURE_OPENAI_AD_TOKEN] = {"azure_openai_ad_token", "AZURE_OPENAI_AD_TOKEN",
                                       KIND_SECRET},
    [SETTING_OLLAMA_API_KEY] = {"ollama_api_key", "OLLAMA_API_KEY", KIND_SECRET},
    [SETTING_OPENAI_ORG_ID] = {"openai_org_id", "OPENAI_ORG_ID", KIND_SECRET},
    [SETTING_OPENAI_PROJECT_ID] = {"openai_project_id", "OPENAI_PROJECT_ID", KIND_SECRET},
    [SETTING_OPENAI_BASE_URL] = {"openai_base_url", "OPENAI_BASE_URL", KIND_TEXT},
    [SETTING_ANTHROPIC_BASE_URL] = {"anthropic_base_url", "ANTHROPIC_BASE_URL", KIND_TEXT},
    [SETTING_GOOGLE_GEMINI_BASE_URL] = {"google_gemini_base_url", "GOOGLE_GEMINI_BASE_URL",
                                        KIND_TEXT},
    [SETTING_GROQ_BASE_URL] = {"groq_base_url", "GROQ_BASE_URL", KIND_TEXT},
    [SETTING_DEEPSEEK_BASE_URL] = {"deepseek_base_url", "DEEPSEEK_BASE_URL", KIND_TEXT},
    [SETTING_AZURE_OPENAI_ENDPOINT] = {"azure_openai_endpoint", "AZURE_OPENAI_ENDPOINT", KIND_TEXT},
    [SETTING_OPENAI_API_VERSION] = {"openai_api_version", "OPENAI_API_VERSION", KIND_TEXT},
    [SETTING_LLM_PROVIDER] = {"llm_provider", "LLM_PROVIDER", KIND_TEXT},
    [SETTING_AGENT_MODEL] = {"agent_model", "AGENT_MODEL", KIND_TEXT},
    [SETTING_GROQ_MODEL] = {"groq_model", "GROQ_MODEL", KIND_TEXT},
};

Setting
setting_nearest(const char *name)
{
    const char *names[SETTING_COUNT + 1] = {NULL};
    const char *nearest;
    Setting setting;

    for (setting = 0; setting < SETTING_COUNT; setting++)
        names[setting] = SPECS[setting].name;
    nearest = name_nearest(name, names);
    for (setting = 0; names[setting] != nearest;)
        setting++;
    return setting;
}

gboolean
setting_is_quotable(const char *name)
{
    return name[strspn(name, NAME_CHARACTERS)] == '\0' && strlen(name) <= MAX_NAME_BYTES;
}

gboolean
setting_find(const char *name, Setting *setting, GError **error)
{
    g_autofree char *folded = g_strdelimit(g_ascii_strdown(name, -1), "- ", '_');
    Setting nearest;

    if (!setting_is_quotable(name))
        return fail(error, ERROR_CONFIG,
                    "Write a name, a colon and a space, as in \"db: shop.db\".",
                    "unknown setting, whose name is not a plain word");
    for (Setting each = 0; each < SETTING_COUNT; each++) {
        if (g_str_equal(folded, SPECS[each].name)) {
            *setting = each;
            return TRUE;
        }
    }
    nearest = setting_nearest(name);
    fail(error, ERROR_CONFIG, "Remove it; docs/settings.md lists the settings.",
         "unknown setting \"%s\"", name);
    if (nearest != SETTING_COUNT)
        error_set_hint(error, "Did you mean \"%s\"?", SPECS[nearest].name);
    return FALSE;
}

const char *
setting_name(Setting setting)
{
    return SPECS[setting].name;
}

const char *
setting_variable(Setting setting)
{
    return SPECS[setting].variable;
}

gboolean
setting_is_secret(Setting setting)
{
    return SPECS[setting].kind == KIND_SECRET;
}

gboolean
setting_is_list(Setting setting)
{
    return SPECS[setting].kind == KIND_LIST;
}

const char *
setting_default(Setting setting)
{
    return SPECS[setting].fallback;
}

const SettingSpec *
setting_spec(Setting setting)
{
    return &SPECS[setting];
}
