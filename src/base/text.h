/* text.h: clipping, templates and near misses. */
#pragma once

#include <glib.h>

static inline gboolean
text_is_empty(const char *text)
{
    return text == NULL || text[0] == '\0';
}

static inline const char *
text_plural(size_t count)
{
    return count == 1 ? "" : "s";
}

gboolean text_is_blank(const char *text);
gboolean text_contains_ignoring_case(const char *text, const char *part);
/* Whether @text holds one of the NULL-terminated @parts, ignoring ASCII case. */
gboolean text_contains_any(const char *text, const char *const *parts);

/* At most @max_characters of valid UTF-8, then an ellipsis if more were left. */
char *text_clip(const char *text, size_t max_characters);
/* The same, on one line: control characters become spaces. */
char *text_clip_line(const char *text, size_t max_characters);

/* Fills each {name} from NULL-terminated name, value pairs, in one pass, so
 * that a value which looks like a placeholder stays text. */
char *text_fill(const char *template, const char *const *pairs);

/* Edits between two names, where case, spaces and underscores are free and a
 * swap of neighbours counts once. */
guint name_distance(const char *first, const char *second);
/* The one of the NULL-terminated @names that @word is a slip of, or NULL. */
const char *name_nearest(const char *word, const char *const *names);
