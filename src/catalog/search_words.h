/* search_words.h: how well each table's names and comments match the words of a question.
 * Never changed once made, so any thread. */
#pragma once

#include "db/schema.h"

typedef struct WordIndex WordIndex;

/* Leaves out hidden columns and sample values. */
WordIndex *word_index_new(const Schema *schema);
void word_index_free(WordIndex *index);

/* Adds to @scores, which has one for each table. */
void word_index_score(const WordIndex *index, const char *text, float *scores);
