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
    SETTING_STORE,
    SETTING_SHOW_SQL,
    SETTING_MAX_ROWS,
    SETTING_MAX_RESULT_BYTES,
    SETTING_TIMEOUT,
    SETTING_MODEL_TIMEOUT,
    SETTING_CONTEXT_TOKENS,
    SETTING_MAX_QUERIES,
    SETTING_MAX_REPAIRS,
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
    SETTING_API_KEY,
    SETTING_OPENAI_API_KEY,
    SETTING_ANTHROPIC_API_KEY,
    SETTING_GEMINI_API_KEY,
    SETTING_GROQ_API_KEY,
    SETTING_DEEPSEEK_API_KEY,
    SETTING_AZURE_OPENAI_API_KEY,
    SETTING_COUNT,
} Setting;

typedef enum {
    SOURCE_USER,       /* a flag, the environment, or a file that the user named */
    SOURCE_FOUND_FILE, /* a file in the working directory, which may be someone else's */
} SettingSource;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(AskdbConfig, askdb_config_free)

/* Case does not matter, and "-" stands for "_". An unknown name sets @error. */
gboolean setting_find(const char *name, Setting *setting, GError **error);
const char *setting_name(Setting setting);
const char *setting_variable(Setting setting);
gboolean setting_is_secret(Setting setting);

/* Checks @value, then stores it. A blank value clears the setting. */
gboolean config_set(AskdbConfig *config, Setting setting, const char *value, SettingSource source,
                    GError **error);
/* The same, but only for a setting that has no value yet. */
gboolean config_fill(AskdbConfig *config, Setting setting, const char *value, SettingSource source,
                     GError **error);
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
