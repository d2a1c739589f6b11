#include "base/json.h"

#include <math.h>

/* Within these, "%.15g" writes no exponent. */
#define MIN_PLAIN_NUMBER 1e-4
#define MAX_PLAIN_NUMBER 1e15

void
emit_separator(GString *json)
{
    const char *last = json->len > 0 ? &json->str[json->len - 1] : "[";

    if (*last != '[' && *last != '{' && *last != ':')
        g_string_append_c(json, ',');
}

void
emit_key(GString *json, const char *key)
{
    emit_separator(json);
    emit_string(json, key);
    g_string_append_c(json, ':');
}

/* To the first byte that may need an escape. 0xc2 starts the control characters past ASCII. */
static const guchar *
skip_plain(const guchar *at)
{
    static const guint8 STOPS[256] = {
        1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,         1,          1,          1,
        1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, ['"'] = 1, ['\\'] = 1, [0x7f] = 1, [0xc2] = 1};

    while (!STOPS[*at])
        at++;
    return at;
}

/* A NUL follows the @length bytes, and may be among them. */
static void
emit_text(GString *json, const char *text, size_t length)
{
    const guchar *end = (const guchar *)text + length;

    g_string_append_c(json, '"');
    for (const guchar *at = (const guchar *)text; at < end; at++) {
        const guchar *plain = at;

        at = skip_plain(at);
        g_string_append_len(json, (const char *)plain, at - plain);
        if (at == end)
            break;
        if (*at == '"' || *at == '\\' || *at == '\n')
            g_string_append_c(g_string_append_c(json, '\\'), (char)(*at == '\n' ? 'n' : *at));
        else if (*at == 0xc2 && (at[1] < 0x80 || at[1] >= 0xa0))
            g_string_append_c(json, (char)*at);
        else
            g_string_append_printf(json, "\\u%04x", *at == 0xc2 ? *++at : *at);
    }
    g_string_append_c(json, '"');
}

void
emit_string(GString *json, const char *text)
{
    if (text == NULL)
        g_string_append(json, "null");
    else
        emit_text(json, text, strlen(text));
}

/* With a point before the last @decimals digits. */
static void
emit_scaled(GString *json, gint64 number, int decimals)
{
    char digits[32];
    char *at = digits + sizeof digits;
    guint64 rest = number < 0 ? -(guint64)number : (guint64)number;

    for (int place = 0; rest > 0 || place <= decimals; place++, rest /= 10) {
        if (place == decimals && place > 0)
            *--at = '.';
        *--at = (char)('0' + rest % 10);
    }
    if (number < 0)
        *--at = '-';
    g_string_append_len(json, at, digits + sizeof digits - at);
}

/* Both operands of the division are exact, so it rounds just as reading the digits would. */
static gboolean
emit_if_short(GString *json, double number)
{
    double scale = 1;

    for (int decimals = 0; fabs(number) * scale < MAX_PLAIN_NUMBER; decimals++) {
        const gint64 whole = (gint64)(number * scale + copysign(0.5, number));

        if ((double)whole / scale == number) {
            emit_scaled(json, decimals > 0 ? whole : whole * 10, MAX(decimals, 1));
            return TRUE;
        }
        scale *= 10;
    }
    return FALSE;
}

void
emit_double(GString *json, double number)
{
    static const char *const FORMATS[] = {"%.15g", "%.16g", "%.17g"};
    const gboolean is_plain = fabs(number) >= MIN_PLAIN_NUMBER && fabs(number) < MAX_PLAIN_NUMBER;
    char digits[G_ASCII_DTOSTR_BUF_SIZE];

    if (is_plain && emit_if_short(json, number))
        return;
    for (size_t i = is_plain ? 1 : 0; i < G_N_ELEMENTS(FORMATS); i++) {
        g_ascii_formatd(digits, sizeof digits, FORMATS[i], number);
        if (i + 1 == G_N_ELEMENTS(FORMATS) || g_ascii_strtod(digits, NULL) == number)
            break;
    }
    g_string_append(json, digits);
    if (strpbrk(digits, ".e") == NULL)
        g_string_append(json, ".0");
}

void
emit_double_or_null(GString *json, double number)
{
    if (isfinite(number))
        emit_double(json, number);
    else
        g_string_append(json, "null");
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
    emit_scaled(json, number, 0);
}

void
emit_boolean_member(GString *json, const char *key, gboolean truth)
{
    emit_key(json, key);
    g_string_append(json, truth ? "true" : "false");
}

json_t *
texts_to_json(const GPtrArray *texts)
{
    json_t *list = json_array();

    for (guint i = 0; i < texts->len; i++)
        json_array_append_new(list, json_string(texts->pdata[i]));
    return list;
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

/* Jansson's own writer takes several times as long, and every call to a model passes here. */
static void /* NOLINTNEXTLINE(misc-no-recursion): Jansson limits the depth of what it reads. */
emit_value(GString *json, json_t *value)
{
    emit_separator(json);
    switch (json_typeof(value)) {
    case JSON_OBJECT:
        g_string_append_c(json, '{');
        for (void *at = json_object_iter(value); at != NULL;
             at = json_object_iter_next(value, at)) {
            emit_key(json, json_object_iter_key(at));
            emit_value(json, json_object_iter_value(at));
        }
        g_string_append_c(json, '}');
        break;
    case JSON_ARRAY:
        g_string_append_c(json, '[');
        for (size_t i = 0; i < json_array_size(value); i++)
            emit_value(json, json_array_get(value, i));
        g_string_append_c(json, ']');
        break;
    case JSON_STRING:
        emit_text(json, json_string_value(value), json_string_length(value));
        break;
    case JSON_INTEGER:
        emit_scaled(json, json_integer_value(value), 0);
        break;
    case JSON_REAL:
        emit_double(json, json_real_value(value));
        break;
    default:
        g_string_append(json, json_is_null(value)   ? "null"
                              : json_is_true(value) ? "true"
                                                    : "false");
    }
}

char *
dump_json(const json_t *value)
{
    GString *text = g_string_new(NULL);

    if (value != NULL)
        emit_value(text, (json_t *)value);
    return g_string_free(text, FALSE);
}
