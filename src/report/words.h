/* words.h: cut prose, a cell or a column's name into words, and mark those of cues.txt. */
#pragma once

#include <glib.h>

typedef guint64 Cues;

#define CUE(bit) ((Cues)1 << (bit))
#define CUE_FILLER CUE(0)
#define CUE_ABOUT CUE(1)
#define CUE_ABOVE CUE(2)
#define CUE_BELOW CUE(3)
#define CUE_TOTAL CUE(4)
#define CUE_AVERAGE CUE(5)
#define CUE_SHARE CUE(6)
#define CUE_CHANGE CUE(7)
#define CUE_UP CUE(8)
#define CUE_DOWN CUE(9)
#define CUE_PAUSE CUE(10) /* starts a clause */
#define CUE_TURN CUE(11)  /* starts a clause that may have a new subject */
#define CUE_OTHER CUE(12) /* points at a row without naming it */
#define CUE_RANGE CUE(13)
#define CUE_HIGHEST CUE(14)
#define CUE_LOWEST CUE(15)
#define CUE_HEDGED CUE(16) /* narrows a superlative */
#define CUE_TOP CUE(17)    /* before a number, picks so many rows */
#define CUE_ORDERED CUE(18)
#define CUE_PARTIAL CUE(19) /* admits that the rows are not all */
#define CUE_PLACING CUE(20) /* before an ordinal, makes it a rank */
#define CUE_ACTING CUE(21)  /* a verb that follows a name */
#define CUE_EUROPEAN CUE(22)
/* In a column's name. */
#define CUE_ID CUE(23)
#define CUE_COUNT CUE(24)
#define CUE_LEVEL CUE(25) /* a sum of these means nothing */
#define CUE_RATE CUE(26)
#define CUE_YEAR CUE(27)
#define CUE_MONTH CUE(28)
#define CUE_QUARTER CUE(29)
#define CUE_STEP CUE(30) /* another unit of time */

#define CUES_OF_CHANGE (CUE_CHANGE | CUE_UP | CUE_DOWN)
#define MAX_KEY_BYTES 32

typedef enum {
    WORD_NONE, /* before the first and after the last */
    WORD_LETTERS,
    WORD_HAN, /* one character of a script without spaces */
    WORD_DIGITS,
    WORD_MARK,
} WordKind;

typedef struct {
    WordKind kind;
    guint start, end; /* in bytes */
    guint stem;       /* a hash that a plural shares with its singular */
    Cues cues;
    int clause;
    gboolean is_spaced; /* white space comes before it */
    gboolean is_capitalised;
    gboolean is_all_capitals;
    char key[MAX_KEY_BYTES]; /* in lower case, without accents; its start, if it is longer */
} Word;

typedef GArray Words;

Words *words_new(void);
/* Replaces @words with those of the valid UTF-8 @text, without their cues. */
void words_cut(Words *words, const char *text, size_t length);
/* Returns the cues of them all. */
Cues words_mark_cues(Words *words);
/* Both steps. */
Words *words_of_prose(const char *text);
/* The same, where camelCase also parts words. */
Words *words_of_name(const char *name);
/* Those of words @first to @last. */
Cues words_cues(const Words *words, int first, int last);

/* Any @index will do. */
const Word *word_at(const Words *words, int index);
/* Whether its key is among the space-separated @keys. */
gboolean word_is(const Word *word, const char *keys);
/* Its place among them, or -1. */
int word_place(const Word *word, const char *keys);
/* In the singular or the plural. */
gboolean words_hold(const Words *words, const Word *word);
/* Whether these words, with their cues, are of a language that writes a decimal comma. */
gboolean words_are_european(const Words *words);
