#include "base/text.h"

#include <askdb.h>

#define MAX_COMPARED_CHARACTERS 64
#define MAX_SLIP_DISTANCE 2

void
askdb_free(char *text)
{
    g_free(text);
}

gboolean
text_is_blank(const char *text)
{
    return text == NULL || text[strspn(text, " \t\r\n\f\v")] == '\0';
}

gboolean
text_contains_ignoring_case(const char *text, const char *part)
{
    return strcasestr(text, part) != NULL;
}

gboolean
text_contains_any(const char *text, const char *const *parts)
{
    while (*parts != NULL && !text_contains_ignoring_case(text, *parts))
        parts++;
    return *parts != NULL;
}

char *
text_clip(const char *text, size_t max_characters)
{
    const char *end = text;

    for (size_t count = 0; *end != '\0' && count < max_characters; count++)
        end = g_utf8_next_char(end);
    return *end == '\0' ? g_strdup(text) : g_strdup_printf("%.*s…", (int)(end - text), text);
}

char *
text_clip_line(const char *text, size_t max_characters)
{
    char *clipped = text_clip(text, max_characters);

    for (char *at = clipped; *at != '\0'; at++) {
        if (g_ascii_iscntrl(*at))
            *at = ' ';
    }
    return clipped;
}

char *
text_fill(const char *template, const char *const *pairs)
{
    GString *text = g_string_new(NULL);

    for (const char *at = template; *at != '\0'; at++) {
        const char *const *pair = pairs;
        const size_t plain = strcspn(at, "{");

        g_string_append_len(text, at, (gssize)plain);
        at += plain;
        if (*at == '\0')
            break;
        while (*pair != NULL && !(g_str_has_prefix(at + 1, *pair) && at[1 + strlen(*pair)] == '}'))
            pair += 2;
        if (*pair != NULL) {
            g_string_append(text, pair[1]);
            at += strlen(*pair) + 1;
        } else {
            g_string_append_c(text, *at);
        }
    }
    return g_strchomp(g_string_free(text, FALSE));
}

typedef struct {
    gunichar letters[MAX_COMPARED_CHARACTERS];
    guint length;
} FoldedName;

static void
fold_name(const char *name, FoldedName *folded)
{
    for (folded->length = 0; *name != '\0' && folded->length < MAX_COMPARED_CHARACTERS;
         name = g_utf8_next_char(name)) {
        if (*name != ' ' && *name != '_' && *name != '-')
            folded->letters[folded->length++] = g_unichar_tolower(g_utf8_get_char(name));
    }
}

static guint
count_edits(const gunichar *a, guint a_length, const gunichar *b, guint b_length)
{
    guint8 cost[MAX_COMPARED_CHARACTERS + 1][MAX_COMPARED_CHARACTERS + 1];
    guint best = 0;

    for (guint i = 0; i <= a_length; i++) {
        for (guint j = 0; j <= b_length; j++) {
            best = i + j;
            if (i > 0 && j > 0) {
                best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1U;
                best = MIN(best, cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0U : 1U));
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN(best, cost[i - 2][j - 2] + 1U);
            cost[i][j] = (guint8)best;
        }
    }
    return best;
}

guint
name_distance(const char *first, const char *second)
{
    FoldedName a;
    FoldedName b;

    fold_name(first, &a);
    fold_name(second, &b);
    return count_edits(a.letters, a.length, b.letters, b.length);
}

const char *
name_nearest(const char *word, const char *const *names)
{
    const char *nearest = NULL;
    guint limit = strlen(word) > 4 ? MAX_SLIP_DISTANCE + 1 : MAX_SLIP_DISTANCE;
    FoldedName a;
    FoldedName b;

    fold_name(word, &a);
    for (; *names != NULL && limit > 0; names++) {
        guint distance;

        fold_name(*names, &b);
        /* Each letter that one has more is an edit. */
        if (MAX(a.length, b.length) - MIN(a.length, b.length) >= limit)
            continue;
        distance = count_edits(a.letters, a.length, b.letters, b.length);
        if (distance < limit) {
            nearest = *names;
            limit = distance;
        }
    }
    return nearest;
}
