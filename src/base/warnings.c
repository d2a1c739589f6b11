#include "base/warnings.h"

#include "base/json.h"

static void
warning_clear(void *warning)
{
    g_free(((Warning *)warning)->message);
}

GArray *
warnings_new(void)
{
    GArray *warnings = g_array_new(FALSE, FALSE, sizeof(Warning));

    g_array_set_clear_func(warnings, warning_clear);
    return warnings;
}

void
warnings_add(GArray *warnings, const char *code, const char *format, ...)
{
    Warning warning = {code, NULL};
    va_list arguments;

    va_start(arguments, format);
    warning.message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < warnings->len; i++) {
        if (g_str_equal(warnings_at(warnings, i).message, warning.message)) {
            warning_clear(&warning);
            return;
        }
    }
    g_array_append_val(warnings, warning);
}

Warning
warnings_at(const GArray *warnings, size_t index)
{
    return index < warnings->len ? g_array_index(warnings, Warning, index) : (Warning){0};
}

void
warnings_append_json(GString *json, const GArray *warnings)
{
    g_string_append(json, ",\"warnings\":[");
    for (size_t i = 0; i < warnings->len; i++) {
        emit_separator(json);
        g_string_append_c(json, '{');
        emit_string_member(json, "code", warnings_at(warnings, i).code);
        emit_string_member(json, "message", warnings_at(warnings, i).message);
        g_string_append_c(json, '}');
    }
    g_string_append_c(json, ']');
}
