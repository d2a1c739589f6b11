/* settings.h: every setting's name, default and range, and where its value came from. */
#pragma once

#include <askdb.h>
#include <glib.h>

typedef enum {
    SETTING_DB,
    SETTING_PROVIDER,
    SETTING_MODEL,
    SETTING_BASE_URL,
    SETTING_MODE,
    SETTING_TEMPERATURE,
    SETTING_STORE,
    SETTING_METRICS,
    SETTING_DBT,
    SETTING_EMBEDDING_MODEL,
    SETTING_PROFILE_SECONDS,
    SETTING_SCHEMA_TOKENS,
    SETTING_TRACE,
    SETTING_TRACE_DIR,
    SETTING_TRACE_DAYS,
    SETTING_MAX_TRACES,
    SETTING_PRICE_INPUT,
    SETTING_PRICE_CACHED,
    SETTING_PRICE_OUTPUT,
    SETTING_SHOW_SQL,
    SETTING_MAX_ROWS,
    SETTING_MAX_RESULT_BYTES,
    SETTING_TIMEOUT,
    SETTING_MODEL_TIMEOUT,
    SETTING_CONTEXT_TOKENS,
    SETTING_MAX_QUERIES,
    SETTING_MAX_REPAIRS,
    SETTING_COACH,
    SETTING_VOTES,
    SETTING_MEND,
    SETTING_MAX_REFINEMENTS,
    SETTING_PROBE_SECONDS,
    SETTING_MAX_CALLS_PER_QUERY,
    SETTING_MAX_TOOL_CALLS,
    SETTING_MAX_COST,
    SETTING_APPROVE,
    SETTING_MODEL_SEES,
    SETTING_HIDE_PRESET,
    SETTING_HIDE_COLUMNS,
    SETTING_SHOW_COLUMNS,
    SETTING_ALLOW_TABLES,
    SETTING_DENY_TABLES,
    SETTING_ALLOW_SCHEMAS,
    SETTING_DENY_SCHEMAS,
    SETTING_ALLOW_FUNCTIONS,
    /* The server's. Those with other programs' variables are text, which only it checks. */
    SETTING_LISTEN,
    SETTING_PORT,
    SETTING_PUBLIC_URL,
    SETTING_ALLOW_HOSTS,
    SETTING_CORS_ORIGINS,
    SETTING_TRUSTED_PROXIES,
    SETTING_TOKEN,
    SETTING_NO_SIGN_IN,
    SETTING_ALLOW_USERS,
    SETTING_ALLOW_VERIFY,
    SETTING_ALLOW_DB_HOSTS,
    SETTING_ALLOW_DB_FOLDERS,
    SETTING_SECRET_KEY,
    SETTING_SESSION_DAYS,
    SETTING_MAX_REQUESTS,
    SETTING_MAX_CONNECTIONS,
    SETTING_USER_REQUESTS,
    SETTING_USER_QUESTIONS,
    SETTING_USER_TOKENS,
    SETTING_SHUTDOWN_SECONDS,
    SETTING_AUDIT_LOG,
    SETTING_OIDC_ISSUER,
    SETTING_REDIS_URL,
    SETTING_JWT_SECRET_ACCESS_KEY,
    SETTING_JWT_SECRET_REFRESH_KEY,
    SETTING_JWT_ACCESS_TOKEN_EXPIRE_MINUTES,
    SETTING_JWT_REFRESH_TOKEN_EXPIRE_DAYS,
    SETTING_GOOGLE_CLIENT_ID,
    SETTING_GOOGLE_CLIENT_SECRET,
    SETTING_GOOGLE_REDIRECT_URI,
    SETTING_MAIL_SERVER,
    SETTING_MAIL_PORT,
    SETTING_MAIL_USERNAME,
    SETTING_MAIL_PASSWORD,
    SETTING_MAIL_FROM,
    SETTING_API_KEY,
    SETTING_OPENAI_API_KEY,
    SETTING_ANTHROPIC_API_KEY,
    SETTING_GEMINI_API_KEY,
    SETTING_GROQ_API_KEY,
    SETTING_DEEPSEEK_API_KEY,
    SETTING_AZURE_OPENAI_API_KEY,
    SETTING_GOOGLE_API_KEY,
    SETTING_ANTHROPIC_AUTH_TOKEN,
    SETTING_AZURE_OPENAI_AD_TOKEN,
    SETTING_OLLAMA_API_KEY,
    SETTING_OPENAI_ORG_ID,
    SETTING_OPENAI_PROJECT_ID,
    /* The variables of providers' SDKs and of other tools, which yield to askdb's own. */
    SETTING_OPENAI_BASE_URL,
    SETTING_ANTHROPIC_BASE_URL,
    SETTING_GOOGLE_GEMINI_BASE_URL,
    SETTING_GROQ_BASE_URL,
    SETTING_DEEPSEEK_BASE_URL,
    SETTING_AZURE_OPENAI_ENDPOINT,
    SETTING_OPENAI_API_VERSION,
    SETTING_LLM_PROVIDER,
    SETTING_AGENT_MODEL,
    SETTING_GROQ_MODEL,
    SETTING_COUNT,
} Setting;

typedef enum {
    SOURCE_USER,       /* a flag, the environment, or a file that the user named */
    SOURCE_FOUND_FILE, /* a file in the working directory, which may be someone else's */
} SettingSource;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(AskdbConfig, askdb_config_free)

/* Case does not matter, and "-" stands for "_". An unknown name sets @error. */
gboolean setting_find(const char *name, Setting *setting, GError **error);
/* The setting that @name is, or is a slip of; otherwise SETTING_COUNT. */
Setting setting_nearest(const char *name);
/* Whether @name is one plain word. Any other could be a line that holds a password. */
gboolean setting_is_quotable(const char *name);
const char *setting_name(Setting setting);
const char *setting_variable(Setting setting);
gboolean setting_is_secret(Setting setting);
gboolean setting_is_list(Setting setting);
gboolean setting_is_true(const char *value);
const char *setting_default(Setting setting);
/* @given in the form in which it is stored, if the setting can take it. */
char *setting_read_value(Setting setting, const char *given, GError **error);

/* config.c */

/* Checks @value, then stores it. A blank value clears the setting. */
gboolean config_set(AskdbConfig *config, Setting setting, const char *value, SettingSource source,
                    GError **error);
/* The same, but only for a setting that has no value yet. */
gboolean config_fill(AskdbConfig *config, Setting setting, const char *value, SettingSource source,
                     GError **error);
/* The same for a list, whose NULL-terminated @items may themselves hold commas. */
gboolean config_fill_list(AskdbConfig *config, Setting setting, char **items, SettingSource source,
                          GError **error);
/* Something about the settings that the user should be told. */
void config_add_notice(AskdbConfig *config, const char *format, ...) G_GNUC_PRINTF(2, 3);
AskdbConfig *config_copy(const AskdbConfig *config);

/* The value, else the default, else NULL. */
const char *config_text(const AskdbConfig *config, Setting setting);
/* 0 where config_text() is NULL. */
double config_number(const AskdbConfig *config, Setting setting);
size_t config_count(const AskdbConfig *config, Setting setting);
/* The items of a list, trimmed. Never NULL. */
char **config_list(const AskdbConfig *config, Setting setting);
gboolean config_is(const AskdbConfig *config, Setting setting, const char *value);
SettingSource config_source(const AskdbConfig *config, Setting setting);
