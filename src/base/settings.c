#include "base/settings.h"

#include "base/error.h"
#include "base/text.h"

#define MAX_VALUE_BYTES 8192

typedef enum {
    KIND_TEXT,
    KIND_LIST, /* its items are joined by commas */
    KIND_SECRET,
    KIND_CHOICE,
    KIND_SWITCH,
    KIND_COUNT,
    KIND_SECONDS,
} SettingKind;

typedef struct {
    const char *name;
    const char *variable;
    SettingKind kind;
    const char *fallback;
    double minimum;
    double maximum;
    const char *const *choices;
} SettingSpec;

struct AskdbConfig {
    char *values[SETTING_COUNT];
    SettingSource sources[SETTING_COUNT];
};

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
    [SETTING_STORE] = {"store", "ASKDB_STORE", KIND_TEXT},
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
    [SETTING_API_KEY] = {"api_key", "ASKDB_API_KEY", KIND_SECRET},
    [SETTING_OPENAI_API_KEY] = {"openai_api_key", "OPENAI_API_KEY", KIND_SECRET},
    [SETTING_ANTHROPIC_API_KEY] = {"anthropic_api_key", "ANTHROPIC_API_KEY", KIND_SECRET},
    [SETTING_GEMINI_API_KEY] = {"gemini_api_key", "GEMINI_API_KEY", KIND_SECRET},
    [SETTING_GROQ_API_KEY] = {"groq_api_key", "GROQ_API_KEY", KIND_SECRET},
    [SETTING_DEEPSEEK_API_KEY] = {"deepseek_api_key", "DEEPSEEK_API_KEY", KIND_SECRET},
    [SETTING_AZURE_OPENAI_API_KEY] = {"azure_openai_api_key", "AZURE_OPENAI_API_KEY", KIND_SECRET},
};

gboolean
setting_find(const char *name, Setting *setting, GError **error)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *shown = text_clip_line(valid, 80);
    g_autofree char *folded = g_strdelimit(g_ascii_strdown(shown, -1), "- ", '_');
    const char *names[SETTING_COUNT + 1] = {NULL};
    const char *nearest;

    for (Setting candidate = 0; candidate < SETTING_COUNT; candidate++) {
        names[candidate] = SPECS[candidate].name;
        if (g_str_equal(folded, names[candidate])) {
            *setting = candidate;
            return TRUE;
        }
    }
    fail(error, ERROR_CONFIG, "Remove it; docs/settings.md lists the settings.",
         "unknown setting \"%s\"", shown);
    nearest = name_nearest(folded, names);
    if (nearest != NULL)
        error_set_hint(error, "Did you mean \"%s\"?", nearest);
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

static char *
read_choice(const SettingSpec *spec, const char *value, GError **error)
{
    g_autofree char *folded = g_strdelimit(g_ascii_strdown(value, -1), "_ ", '-');
    g_autofree char *listed = g_strjoinv(", ", (char **)spec->choices);

    if (g_strv_contains(spec->choices, folded))
        return g_steal_pointer(&folded);
    fail(error, ERROR_CONFIG, NULL, "unknown %s \"%s\"", spec->name, value);
    error_set_hint(error, "Use one of: %s.", listed);
    return NULL;
}

static char *
read_switch(const SettingSpec *spec, const char *value, GError **error)
{
    g_autofree char *folded = g_ascii_strdown(value, -1);

    if (g_strv_contains((const char *[]){"true", "yes", "on", "1", NULL}, folded))
        return g_strdup("true");
    if (g_strv_contains((const char *[]){"false", "no", "off", "0", NULL}, folded))
        return g_strdup("false");
    fail(error, ERROR_CONFIG, "Use true or false.", "%s cannot be \"%s\"", spec->name, value);
    return NULL;
}

static char *
read_number(const SettingSpec *spec, const char *value, GError **error)
{
    /* A count takes no point: "1.000" is a thousand to many people. */
    const char *allowed = spec->kind == KIND_COUNT ? "0123456789" : "0123456789.";
    char *end = NULL;
    double number = g_ascii_strtod(value, &end);

    if (value[strspn(value, allowed)] == '\0' && *end == '\0' && number >= spec->minimum &&
        number <= spec->maximum)
        return g_strdup(value);
    fail(error, ERROR_CONFIG, NULL, "%s cannot be \"%s\"", spec->name, value);
    error_set_hint(error, "Give %s from %g to %.0f, with no unit and no thousands separator.",
                   spec->kind == KIND_COUNT ? "a whole number" : "seconds", spec->minimum,
                   spec->maximum);
    return NULL;
}

static char *
read_secret(const SettingSpec *spec, const char *value, GError **error)
{
    /* It goes into a header, where a line break would start another. */
    for (const char *at = value; *at != '\0'; at++) {
        if (!g_ascii_isprint(*at)) {
            fail(error, ERROR_CONFIG, "Copy the key again, on one line.",
                 "%s holds a character that no key has", spec->variable);
            return NULL;
        }
    }
    return g_strdup(value);
}

static char *
read_value(const SettingSpec *spec, const char *value, GError **error)
{
    if (strlen(value) > MAX_VALUE_BYTES || !g_utf8_validate(value, -1, NULL)) {
        fail(error, ERROR_CONFIG, "Check the value, and the encoding of the file that holds it.",
             "%s must be UTF-8 text of at most %d bytes", spec->name, MAX_VALUE_BYTES);
        return NULL;
    }
    switch (spec->kind) {
    case KIND_CHOICE:
        return read_choice(spec, value, error);
    case KIND_SWITCH:
        return read_switch(spec, value, error);
    case KIND_COUNT:
    case KIND_SECONDS:
        return read_number(spec, value, error);
    case KIND_SECRET:
        return read_secret(spec, value, error);
    default:
        return g_strdup(value);
    }
}

gboolean
config_set(AskdbConfig *config, Setting setting, const char *value, SettingSource source,
           GError **error)
{
    char *checked = NULL;

    if (!text_is_blank(value)) {
        g_autofree char *trimmed = g_strstrip(g_strdup(value));

        checked = read_value(&SPECS[setting], trimmed, error);
        if (checked == NULL)
            return FALSE;
    }
    g_free(config->values[setting]);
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

AskdbConfig *
config_copy(const AskdbConfig *config)
{
    AskdbConfig *copy = g_memdup2(config, sizeof *config);

    for (Setting setting = 0; setting < SETTING_COUNT; setting++)
        copy->values[setting] = g_strdup(config->values[setting]);
    return copy;
}

const char *
config_text(const AskdbConfig *config, Setting setting)
{
    return config->values[setting] ? config->values[setting] : SPECS[setting].fallback;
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
    g_auto(GStrv) items = g_strsplit_set(text ? text : "", ",;\n", -1);
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new();

    for (char **item = items; *item != NULL; item++) {
        if (*g_strstrip(*item) != '\0')
            g_strv_builder_add(kept, *item);
    }
    return g_strv_builder_end(kept);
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
    return g_new0(AskdbConfig, 1);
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

void
askdb_config_free(AskdbConfig *config)
{
    for (Setting setting = 0; config != NULL && setting < SETTING_COUNT; setting++)
        g_free(config->values[setting]);
    g_free(config);
}
