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

#define FIRST_LETTERS 128
#define LATER_LETTERS 64

/* A stored value's first three letters, each modulo the size that it has in a sieve. */
typedef struct Beginning {
    guint32 bytes; /* from this value to the next */
    guint8 first;
    guint8 second;
    guint8 third;
    guint8 is_short; /* it lacks a third */
} Beginning;

typedef struct {
    /* For each first letter, a bit for each second and third letter of the mentions with it. */
    guint64 followers[FIRST_LETTERS];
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

/* Within one typo, the second or third letter is still among a mention's second and third. */
static inline gboolean
sieve_passes(const Sieve *sieve, const Beginning *value)
{
    const guint64 followers = sieve->followers[value->first];

    return ((followers >> value->second | followers >> value->third) & 1) || value->is_short;
}
