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
/* A name as prose: its words in lower case, with spaces between them. */
char *words_space(const char *name);
/* Whether @character is of a script that has no spaces between words. */
gboolean is_unspaced(gunichar character);
