/* values_mentions.h: the runs of a question's words that could be a stored value, and the form in
 * which the two are compared. */
#pragma once

#include "catalog/profile.h"

/* The letters and digits of a text, folded. */
typedef struct {
    gunichar letters[MAX_VALUE_CHARACTERS];
    guint length;
} Spelling;

typedef struct {
    const gunichar *letters;
    guint length;
    guint start;        /* in letters of the question */
    guint rare_letters; /* of the words that are not in every other question */
    const char *text;   /* as the user wrote it */
    size_t text_bytes;
    gboolean is_quoted;
    gboolean is_name; /* it has a capital that the start of a sentence does not explain */
} Mention;

typedef struct {
    GArray *letters;
    GArray *by_length[MAX_VALUE_CHARACTERS + 1]; /* of Mention */
} Mentions;

/* FALSE for a text that has no letters or digits, or too many. */
gboolean spelling_read(Spelling *spelling, const char *text, size_t bytes);

/* They point into @question. */
void mentions_read(Mentions *mentions, const char *question);
void mentions_clear(Mentions *mentions);
