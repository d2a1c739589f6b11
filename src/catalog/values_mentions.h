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
    GArray *all;                                          /* of Mention, the shortest first */
    const Mention *from_length[MAX_VALUE_CHARACTERS + 2]; /* the first that is at least so long */
} Mentions;

#define FOR_EACH_MENTION(mention, mentions, shortest, longest)                                     \
    for (const Mention *(mention) = (mentions)->from_length[shortest];                             \
         (mention) < (mentions)->from_length[(longest) + 1]; (mention)++)

#define SIEVED_LETTERS 7
#define LETTER_CLASSES 32

typedef struct Beginning {
    guint32 bytes; /* from this stored value to the next */
    guint8 length;
    guint8 classes[SIEVED_LETTERS]; /* of its first letters */
} Beginning;

typedef struct {
    /* By first letter and place: a bit for each letter that a mention has there or next to it. */
    guint32 letters[LETTER_CLASSES][SIEVED_LETTERS];
} Sieve;

/* FALSE for a text that has no letters or digits, or too many. */
gboolean spelling_read(Spelling *spelling, const char *text, size_t bytes);

/* They point into @question. */
void mentions_read(Mentions *mentions, const char *question);
void mentions_clear(Mentions *mentions);

/* One for each of its values. They live as long as those. */
const Beginning *profile_beginnings(const Profile *profile);
/* @sieve starts as zeros. */
void sieve_fill(Sieve *sieve, const Mentions *mentions);

/* Within one typo, at most one letter is new to its place. */
static inline gboolean
sieve_passes(const Sieve *sieve, const Beginning *value)
{
    const guint32 *letters = sieve->letters[value->classes[0]];
    guint strangers = letters[0] == 0 ? 2 : 0;

    for (guint i = 1; strangers < 2 && i < value->length; i++)
        strangers += !(letters[i] >> value->classes[i] & 1);
    return strangers < 2;
}
