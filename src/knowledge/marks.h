/* marks.h: the words and pairs of words by which one wording differs from another.
 *
 * A mark is a telling word ("invoice"), two neighbours ("first order", "30 day"), a word that
 * is counted in or out ("without refund"), a basis ("by session") or an owner ("whose growth").
 * Sets of marks are hash tables that own their keys. */
#pragma once

#include <glib.h>

GHashTable *marks_new(void);
/* Adds every mark that @text could be said to have. */
void marks_add_all(GHashTable *marks, const char *text);

typedef struct {
    GHashTable *names;      /* the marks of the metric's names, which any question on it has */
    GHashTable *tables;     /* and of its tables, which many have */
    gboolean has_windows;   /* every reading has a span of time */
    gboolean skips_sides;   /* what the text counts in or out holds for its rivals too */
    gboolean skips_unknown; /* the dispute is over a window or a side, and not its other words */
} MarkRules;

/* Adds only those that would show, in a question, that @text is meant. */
void marks_add_telling(GHashTable *marks, const char *text, const MarkRules *rules);
/* Whether it is a window or a side. */
gboolean mark_is_limit(const char *mark);
/* "with refund" for "without refund", and the reverse; NULL for any other mark. */
char *mark_opposite(const char *mark);
