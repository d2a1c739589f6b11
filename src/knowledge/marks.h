/* marks.h: the words and pairs of words by which one wording differs from another.
 *
 * A mark is a telling word ("invoice"), two neighbours ("first order", "30 day"), or a word that
 * is counted in or out ("without refund"). Sets of marks are hash tables that own their keys. */
#pragma once

#include <glib.h>

GHashTable *marks_new(void);
/* Adds every mark that @text could be said to have. */
void marks_add_all(GHashTable *marks, const char *text);

typedef struct {
    GHashTable *subject;     /* words that any question on the metric may have */
    gboolean has_windows;    /* the readings differ in a span of time */
    gboolean skips_left_out; /* what @text leaves out is left out by its rivals too */
} MarkRules;

/* Adds only those that would show, in a question, that @text is meant. */
void marks_add_telling(GHashTable *marks, const char *text, const MarkRules *rules);
/* "with refund" for "without refund", and the reverse; NULL for any other mark. */
char *mark_opposite(const char *mark);
