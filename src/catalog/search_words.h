/* search_words.h: how well each table's names and comments match the words of a question.
 * Never changed once made, so any thread. */
#pragma once

#include "db/schema.h"

typedef struct WordIndex WordIndex;

/* Leaves out hidden columns and sample values. */
WordIndex *word_index_new(const Schema *schema);
void word_index_free(WordIndex *index);

typedef struct {
    guint place;  /* of the table in the schema's list */
    float weight; /* above 0 */
} Match;

/* @matches, of Match, has a table once for each form of the word that it holds. */
typedef void (*WordHandler)(const GArray *matches, void *data);

/* Calls @on_word for each different word of @text. Returns the places, as guint, of the tables
 * whose whole name is in @text. */
GArray *word_index_match(const WordIndex *index, const char *text, WordHandler on_word, void *data);
