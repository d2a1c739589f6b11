#include "base/json.h"

void
emit_separator(GString *json)
{
    if (json->len > 0 && strchr("[{:", json->str[json->len - 1]) == NULL)
        g_string_append_c(json, ',');
}

void
emit_key(GString *json, const char *key)
{
    emit_separator(json);
    emit_string(json, key);
    g_string_append_c(json, ':');
}

void
emit_string(GString *json, const char *text)
{
    if (text == NULL) {
        g_string_append(json, "null");
        return;
    }
    g_string_append_c(json, '"');
    for (const guchar *at = (const guchar *)text; *at != '\0'; at++) {
        if (*at == '"' || *at == '\\')
            g_string_append_c(g_string_append_c(json, '\\'), (char)*at);
        else if (*at == '\n')
            g_string_append(json, "\\n");
        else if (*at < 0x20 || *at == 0x7f)
            g_string_append_printf(json, "\\u%04x", *at);
        else if (at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0)
            g_string_append_printf(json, "\\u%04x", *++at);
        else
            g_string_append_c(json, (char)*at);
    }
    g_string_append_c(json, '"');
}

void
emit_double(GString *json, double number)
{
    static const char *const FORMATS[] = {"%.15g", "%.16g", "%.17g"};
    char digits[G_ASCII_DTOSTR_BUF_SIZE];

    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++) {
        g_ascii_formatd(digits, sizeof digits, FORMATS[i], number);
        if (g_ascii_strtod(digits, NULL) == number)
            break;
    }
    g_string_append(json, digits);
    if (strpbrk(digits, ".e") == NULL)
        g_string_append(json, ".0");
}

void
emit_string_member(GString *json, const char *key, const char *text)
{
    emit_key(json, key);
    emit_string(json, text);
}

void
emit_integer_member(GString *json, const char *key, gint64 number)
{
    emit_key(json, key);
    g_string_append_printf(json, "%" G_GINT64_FORMAT, number);
}

const char *
member_string(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

const char *
member_text(const json_t *object, const char *key)
{
    const char *text = member_string(object, key);

    return text ? text : "";
}

gint64
member_integer(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static int
append_bytes(const char *bytes, size_t size, void *text)
{
    g_string_append_len(text, bytes, (gssize)size);
    return 0;
}

char *
dump_json(const json_t *value)
{
    GString *text = g_string_new(NULL);

    json_dump_callback(value, append_bytes, text, JSON_COMPACT | JSON_ENCODE_ANY);
    return g_string_free(text, FALSE);
}
