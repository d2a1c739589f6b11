/* words.h: cut questions, names and comments into words that can be compared. Any thread. */
#pragma once

#include <glib.h>

/* Without case, accents or full-width forms. */
char *words_fold(const char *text);
/* Folded, and cut at separators, changes of case and digits. Chinese and Japanese have no
 * separators, so they give each pair of neighbouring characters. */
GPtrArray *words_split(const char *text);
/* The same, stemmed as English, and without the words that every question has. */
GPtrArray *words_stem(const char *text);
/* The stem of one word from words_split(). */
char *words_root(const char *word);
/* A name as prose: its words in lower case, with spaces between them. */
char *words_space(const char *name);
/* Whether @character is of a script that has no spaces between words. */
gboolean is_unspaced(gunichar character);
/* Whether any character of @text is. */
gboolean has_unspaced(const char *text);

typedef enum {
    WORD_COMMON,    /* every question has it */
    WORD_OPERATION, /* more often says what to compute than what from, as "average" does */
    WORD_DERIVED,   /* two words written as one, as in lineitem; or one Chinese character */
    WORD_PLAIN,
} WordRole;

typedef struct {
    char *stem;
    WordRole role; /* the strongest that it has in the question */
} QuestionWord;

/* Of QuestionWord: each stem once, in no order. */
GArray *words_of_question(const char *text);
