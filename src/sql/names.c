#include "sql/names.h"

static NameKey
unicode_key(const char *name, size_t length)
{
    g_autofree char *decomposed = g_utf8_normalize(name, (gssize)length, G_NORMALIZE_ALL);
    NameKey key = {{0}};
    size_t used = 0;

    for (const char *at = decomposed; at != NULL && *at != '\0'; at = g_utf8_next_char(at)) {
        const gunichar letter = g_unichar_tolower(g_unichar_toupper(g_utf8_get_char(at)));

        if (g_unichar_ismark(letter))
            continue;
        if (used + (size_t)g_unichar_to_utf8(letter, NULL) > MAX_KEY_BYTES)
            break;
        /* MySQL's collation of names takes ß for one s. */
        used += (size_t)g_unichar_to_utf8(letter == 0xDF ? 's' : letter, key.text + used);
    }
    return key;
}

NameKey
name_key(const char *name, gssize length)
{
    const char *end = name + (length < 0 ? strlen(name) : (size_t)length);
    const char *dot = memrchr(name, '.', (size_t)(end - name));
    const char *start = dot ? dot + 1 : name;
    const char *digits = end;
    NameKey key;
    size_t used = 0;

    while (digits > start && g_ascii_isdigit(digits[-1]))
        digits--;
    if (digits > start && digits[-1] == ':')
        end = digits - 1;
    for (const char *at = start; at < end && used < MAX_KEY_BYTES; at++) {
        if ((guchar)*at >= 0x80)
            return unicode_key(start, (size_t)(end - start));
        key.text[used++] = g_ascii_tolower(*at);
    }
    key.text[used] = '\0';
    return key;
}

gboolean
names_may_match(const char *first, const char *second)
{
    return first != NULL && second != NULL &&
           g_str_equal(name_key(first, -1).text, name_key(second, -1).text);
}

gboolean
name_mentions(const char *name, const char *column)
{
    const NameKey wanted = name_key(column, -1);

    for (const char *part = name;; part++) {
        const size_t length = strcspn(part, ".");

        if (g_str_equal(name_key(part, (gssize)length).text, wanted.text))
            return TRUE;
        part += length;
        if (*part == '\0')
            return FALSE;
    }
}

gboolean
list_has(const char *list, const char *word)
{
    const size_t length = strlen(word);

    for (const char *at = list; at != NULL && length > 0 && (at = strstr(at, word)) != NULL; at++) {
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return strchr(word, ' ') == NULL;
    }
    return FALSE;
}

gboolean
list_matches(const char *list, const char *word)
{
    for (const char *star = list; star != NULL && (star = strchr(star, '*')) != NULL; star++) {
        const char *space = memrchr(list, ' ', (size_t)(star - list));
        const char *item = space ? space + 1 : list;

        if (strncmp(word, item, (size_t)(star - item)) == 0)
            return TRUE;
    }
    return list_has(list, word);
}
