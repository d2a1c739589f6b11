/* config.c: the values of the settings, and where each came from. */
#include "base/error.h"
#include "base/setting_value.h"
#include "base/text.h"
#include "base/typed.h"

#include <math.h>

#define TOKENS_A_PRICE 1e6

struct AskdbConfig {
    char *values[SETTING_COUNT];
    GStrv items[SETTING_COUNT]; /* of a list that was given as one */
    SettingSource sources[SETTING_COUNT];
    GPtrArray *notices;
};

gboolean
config_set(AskdbConfig *config, Setting setting, const char *value, SettingSource source,
           GError **error)
{
    char *checked = NULL;

    if (!text_is_blank(value)) {
        checked = setting_read_value(setting, value, error);
        if (checked == NULL)
            return FALSE;
    }
    g_free(config->values[setting]);
    g_clear_pointer(&config->items[setting], g_strfreev);
    config->values[setting] = checked;
    config->sources[setting] = source;
    return TRUE;
}

gboolean
config_fill(AskdbConfig *config, Setting setting, const char *value, SettingSource source,
            GError **error)
{
    return config->values[setting] != NULL || text_is_blank(value) ||
           config_set(config, setting, value, source, error);
}

gboolean
config_fill_list(AskdbConfig *config, Setting setting, char **items, SettingSource source,
                 GError **error)
{
    g_auto(GStrv) checked = g_new0(char *, g_strv_length(items) + 1);

    if (config->values[setting] != NULL || items[0] == NULL)
        return TRUE;
    for (size_t i = 0; items[i] != NULL; i++) {
        checked[i] = setting_read_value(setting, items[i], error);
        if (checked[i] == NULL)
            return FALSE;
    }
    config->values[setting] = g_strjoinv(",", checked);
    config->items[setting] = g_steal_pointer(&checked);
    config->sources[setting] = source;
    return TRUE;
}

void
config_add_notice(AskdbConfig *config, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_ptr_array_add(config->notices, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

AskdbConfig *
config_copy(const AskdbConfig *config)
{
    AskdbConfig *copy = askdb_config_new();

    for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
        copy->values[setting] = g_strdup(config->values[setting]);
        copy->items[setting] = g_strdupv(config->items[setting]);
        copy->sources[setting] = config->sources[setting];
    }
    return copy;
}

gboolean
config_has(const AskdbConfig *config, Setting setting)
{
    return config->values[setting] != NULL;
}

const char *
config_text(const AskdbConfig *config, Setting setting)
{
    return config->values[setting] ? config->values[setting] : setting_default(setting);
}

double
config_number(const AskdbConfig *config, Setting setting)
{
    const char *text = config_text(config, setting);

    return text ? g_ascii_strtod(text, NULL) : 0;
}

size_t
config_count(const AskdbConfig *config, Setting setting)
{
    return (size_t)config_number(config, setting);
}

char **
config_list(const AskdbConfig *config, Setting setting)
{
    const char *text = config_text(config, setting);
    GPtrArray *items;

    if (config->items[setting] != NULL)
        return g_strdupv(config->items[setting]);
    items = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    typed_split(text ? text : "", items);
    return (char **)g_ptr_array_free(items, FALSE);
}

gboolean
config_is(const AskdbConfig *config, Setting setting, const char *value)
{
    return g_strcmp0(config_text(config, setting), value) == 0;
}

SettingSource
config_source(const AskdbConfig *config, Setting setting)
{
    return config->sources[setting];
}

AskdbConfig *
askdb_config_new(void)
{
    AskdbConfig *config = g_new0(AskdbConfig, 1);

    config->notices = g_ptr_array_new_with_free_func(g_free);
    return config;
}

bool
askdb_config_set(AskdbConfig *config, const char *name, const char *value, AskdbError **error)
{
    g_autoptr(GError) cause = NULL;
    Setting setting = 0;

    return (setting_find(name, &setting, &cause) &&
            config_set(config, setting, value, SOURCE_USER, &cause)) ||
           error_export(cause, error);
}

const char *
askdb_config_get(const AskdbConfig *config, const char *name)
{
    Setting setting = 0;

    return setting_find(name, &setting, NULL) && !setting_is_secret(setting)
               ? config_text(config, setting)
               : NULL;
}

const char *
askdb_config_notice(const AskdbConfig *config, size_t index)
{
    return index < config->notices->len ? config->notices->pdata[index] : NULL;
}

void
askdb_config_free(AskdbConfig *config)
{
    if (config == NULL)
        return;
    for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
        g_free(config->values[setting]);
        g_strfreev(config->items[setting]);
    }
    g_ptr_array_unref(config->notices);
    g_free(config);
}

double
askdb_config_cost(const AskdbConfig *config, int64_t input_tokens, int64_t cached_tokens,
                  int64_t output_tokens)
{
    const Setting cached =
        config_text(config, SETTING_PRICE_CACHED) ? SETTING_PRICE_CACHED : SETTING_PRICE_INPUT;

    if (config_text(config, SETTING_PRICE_INPUT) == NULL ||
        config_text(config, SETTING_PRICE_OUTPUT) == NULL)
        return NAN;
    return (((double)input_tokens - (double)cached_tokens) *
                config_number(config, SETTING_PRICE_INPUT) +
            (double)cached_tokens * config_number(config, cached) +
            (double)output_tokens * config_number(config, SETTING_PRICE_OUTPUT)) /
           TOKENS_A_PRICE;
}
