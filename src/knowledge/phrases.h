/* phrases.h: find known phrases in a text, as whole words, however they are inflected. */
#pragma once

#include <glib.h>

/* Stands where punctuation parts two words. */
#define TERM_PAUSE ","

/* The words of @text in order, folded and without their inflections. Each Chinese character is
 * a term of its own. */
GPtrArray *terms_of(const char *text);
/* Those terms as one string, which is the same for two spellings of a phrase. */
char *phrase_key(const char *phrase);
/* How many of the words in @set are in @other too. */
guint sets_count_shared(GHashTable *set, GHashTable *other);

typedef struct Phrases Phrases;

Phrases *phrases_new(GDestroyNotify free_value);
void phrases_free(Phrases *phrases);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Phrases, phrases_free)

/* @key is from phrase_key(). */
void phrases_set(Phrases *phrases, const char *key, void *value);
void *phrases_get(const Phrases *phrases, const char *key);
/* The value of the longest phrase at @start, and its @length in terms; or NULL. */
void *phrases_find_longest(const Phrases *phrases, const GPtrArray *terms, guint start,
                           guint *length);
