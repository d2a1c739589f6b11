#include "base/settings_yaml.h"

#include "base/error.h"
#include "base/text.h"

#include <yaml.h>

#define SHAPE_HINT "Write one setting a line, as in \"db: shop.db\"."

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_parser_t, yaml_parser_delete)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_event_t, yaml_event_delete)

typedef struct {
    AskdbConfig *config;
    SettingSource source;
    char **environment;
    gboolean is_in_map;
    gboolean awaits_value; /* of `setting` */
    Setting setting;
    gboolean is_seen[SETTING_COUNT];
} Reader;

static char *
expand_variables(const char *value, char **environment, GError **error)
{
    g_autoptr(GString) expanded = g_string_new(NULL);
    const char *open;
    const char *close;

    while ((open = strstr(value, "${")) != NULL && (close = strchr(open, '}')) != NULL) {
        g_autofree char *name = g_strndup(open + 2, (gsize)(close - open - 2));
        const char *replacement = g_environ_getenv(environment, name);

        if (replacement == NULL) {
            fail(error, ERROR_CONFIG, "Set it in the environment or in .env.",
                 "variable \"%s\" is not set", name);
            return NULL;
        }
        g_string_append(g_string_append_len(expanded, value, open - value), replacement);
        value = close + 1;
    }
    return g_strconcat(expanded->str, value, NULL);
}

static gboolean
read_name(Reader *reader, const char *name, GError **error)
{
    if (!setting_find(name, &reader->setting, error))
        return FALSE;
    if (setting_is_secret(reader->setting)) {
        fail(error, ERROR_CONFIG, NULL, "cannot take a key from a settings file");
        error_set_hint(error, "Files like this one get shared. Set %s in the environment or .env.",
                       setting_variable(reader->setting));
        return FALSE;
    }
    if (reader->is_seen[reader->setting])
        return fail(error, ERROR_CONFIG, "Keep one of the two lines.", "\"%s\" is set twice", name);
    reader->is_seen[reader->setting] = TRUE;
    return TRUE;
}

static gboolean
read_value(Reader *reader, const yaml_event_t *event, GError **error)
{
    static const char *const NULLS[] = {"~", "null", "Null", "NULL", NULL};
    const char *value = (const char *)event->data.scalar.value;
    g_autofree char *expanded = NULL;

    if (event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE && g_strv_contains(NULLS, value))
        return TRUE;
    /* Other settings are sent to the model's server, where a variable could carry a key. */
    if ((reader->setting == SETTING_DB || reader->setting == SETTING_STORE) &&
        config_text(reader->config, reader->setting) == NULL) {
        value = expanded = expand_variables(value, reader->environment, error);
        if (expanded == NULL)
            return FALSE;
    }
    return config_fill(reader->config, reader->setting, value, reader->source, error);
}

static gboolean
read_event(Reader *reader, const yaml_event_t *event, GError **error)
{
    if (event->type == YAML_SCALAR_EVENT && reader->is_in_map) {
        reader->awaits_value = !reader->awaits_value;
        return reader->awaits_value
                   ? read_name(reader, (const char *)event->data.scalar.value, error)
                   : read_value(reader, event, error);
    }
    if (event->type == YAML_MAPPING_END_EVENT ||
        (event->type == YAML_MAPPING_START_EVENT && !reader->is_in_map)) {
        reader->is_in_map = !reader->is_in_map;
        return TRUE;
    }
    if (reader->awaits_value)
        return fail(error, ERROR_CONFIG, SHAPE_HINT, "\"%s\" takes one plain value",
                    setting_name(reader->setting));
    if (event->type == YAML_SEQUENCE_START_EVENT || event->type == YAML_MAPPING_START_EVENT ||
        event->type == YAML_ALIAS_EVENT ||
        (event->type == YAML_SCALAR_EVENT && event->data.scalar.length > 0))
        return fail(error, ERROR_CONFIG, SHAPE_HINT, "expected a setting's name and a colon");
    return TRUE;
}

gboolean
settings_read_yaml(AskdbConfig *config, const GString *content, SettingSource source,
                   char **environment, GError **error)
{
    g_auto(yaml_parser_t) parser = {0};
    Reader reader = {config, source, environment};

    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)content->str, content->len);
    for (;;) {
        g_auto(yaml_event_t) event = {0};

        if (!yaml_parser_parse(&parser, &event))
            return fail(error, ERROR_CONFIG,
                        parser.error == YAML_READER_ERROR ? "Save the file as UTF-8." : SHAPE_HINT,
                        "%zu: %s", parser.problem_mark.line + 1, parser.problem);
        if (event.type == YAML_STREAM_END_EVENT)
            return TRUE;
        if (!read_event(&reader, &event, error)) {
            g_prefix_error(error, "%zu: ", event.start_mark.line + 1);
            return FALSE;
        }
    }
}
