#include "base/typed.h"

#define ODD_SPACES "\u00A0", "\u202F", "\u3000", "\u200B", "\uFEFF"

static const char *const SPACES[] = {" ", "\t", ODD_SPACES, NULL};
static const char *const BLANKS[] = {" ", "\t", "\r", "\n", "\f", "\v", ODD_SPACES, NULL};
static const char *const QUOTES[] = {"\"", "'", "“", "”", "‘", "’", NULL};
static const char *const SEPARATORS[] = {",", ";", "\n", "，", "；", NULL};

/* The length of the one of @signs that @text starts with, or 0. */
static size_t
measure_first(const char *text, const char *const *signs)
{
    for (; *signs != NULL; signs++) {
        if (**signs == *text && g_str_has_prefix(text, *signs))
            return strlen(*signs);
    }
    return 0;
}

static size_t
measure_last(const char *text, size_t length, const char *const *signs)
{
    for (; *signs != NULL; signs++) {
        const size_t size = strlen(*signs);

        if (size <= length && memcmp(text + length - size, *signs, size) == 0)
            return size;
    }
    return 0;
}

static const char *
skip(const char *text, const char *const *signs)
{
    for (size_t size; (size = measure_first(text, signs)) > 0;)
        text += size;
    return text;
}

static char *
keep_only(char *text, const char *start, size_t length)
{
    memmove(text, start, length);
    text[length] = '\0';
    return text;
}

static char *
strip(char *text, const char *const *signs)
{
    const char *start = skip(text, signs);
    size_t length = strlen(start);

    for (size_t size; (size = measure_last(start, length, signs)) > 0;)
        length -= size;
    return keep_only(text, start, length);
}

const char *
typed_skip_spaces(const char *text)
{
    return skip(text, SPACES);
}

char *
typed_trim(char *text)
{
    return strip(text, BLANKS);
}

char *
typed_unquote(char *text)
{
    const size_t size = strlen("“");
    const char *closing = g_str_has_prefix(typed_trim(text), "“") ? strstr(text, "”")
                          : g_str_has_prefix(text, "‘")           ? strstr(text, "’")
                                                                  : NULL;

    return closing != NULL && closing[size] == '\0'
               ? keep_only(text, text + size, (size_t)(closing - text) - size)
               : text;
}

void
typed_split(const char *text, GPtrArray *items)
{
    /* Brackets also hold an IPv6 address, so only quotes inside them show a list. */
    const gboolean is_bracketed =
        *text == '[' && measure_first(text + 1, QUOTES) > 0 && g_str_has_suffix(text, "]");
    const char *end = text + strlen(text) - is_bracketed;

    for (const char *at = text + is_bracketed; at < end; at += measure_first(at, SEPARATORS)) {
        const char *start = at;
        g_autofree char *item = NULL;

        while (at < end && measure_first(at, SEPARATORS) == 0)
            at++;
        item = g_strndup(start, (gsize)(at - start));
        if (*typed_trim(strip(typed_trim(item), QUOTES)) != '\0')
            g_ptr_array_add(items, g_steal_pointer(&item));
    }
}
