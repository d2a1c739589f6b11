#include "base/setting_value.h"

#include "base/error.h"

#define MAX_VALUE_BYTES 8192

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

gboolean
setting_is_true(const char *value)
{
    g_autofree char *folded = g_ascii_strdown(value, -1);

    return g_strv_contains((const char *[]){"true", "yes", "on", "1", NULL}, folded);
}

static char *
read_switch(const SettingSpec *spec, const char *value, GError **error)
{
    g_autofree char *folded = g_ascii_strdown(value, -1);

    if (setting_is_true(value))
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
                   spec->kind == KIND_COUNT     ? "a whole number"
                   : spec->kind == KIND_SECONDS ? "seconds"
                                                : "a number",
                   spec->minimum, spec->maximum);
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

gboolean
setting_check_text(Setting setting, const char *text, GError **error)
{
    if (strlen(text) > MAX_VALUE_BYTES)
        return fail(error, ERROR_CONFIG,
                    setting_is_list(setting)
                        ? "Write the list in the settings file, with a dash before each item."
                        : "Check the value, and that its quotes are closed.",
                    "%s is longer than %d bytes", setting_name(setting), MAX_VALUE_BYTES);
    return g_utf8_validate(text, -1, NULL) ||
           fail(error, ERROR_CONFIG, "Save the file that holds it as UTF-8.",
                "%s is not UTF-8 text", setting_name(setting));
}

char *
setting_read_value(Setting setting, const char *given, GError **error)
{
    const SettingSpec *spec = setting_spec(setting);
    g_autofree char *value = g_strstrip(g_strdup(given));

    if (!setting_check_text(setting, value, error))
        return NULL;
    switch (spec->kind) {
    case KIND_PATH:
        return g_str_has_prefix(value, "~/") ? g_build_filename(g_get_home_dir(), value + 1, NULL)
                                             : g_strdup(value);
    case KIND_CHOICE:
        return read_choice(spec, value, error);
    case KIND_SWITCH:
        return read_switch(spec, value, error);
    case KIND_COUNT:
    case KIND_SECONDS:
    case KIND_FRACTION:
        return read_number(spec, value, error);
    case KIND_SECRET:
        return read_secret(spec, value, error);
    default:
        return g_strdup(value);
    }
}
