/* names.h: compare names more loosely than any engine does, so that a guard misses none. */
#pragma once

#include <glib.h>

/* PostgreSQL cuts longer names to this. */
#define MAX_KEY_BYTES 63

typedef struct {
    char text[MAX_KEY_BYTES + 1];
} NameKey;

/* Without case or accents, and without what engines add to tell two columns apart: the "u." of
 * "u.id" and the ":1" of "id:1". @length is -1 for text that ends in NUL. */
NameKey name_key(const char *name, gssize length);
gboolean names_may_match(const char *first, const char *second);
/* Whether any part of @name, between dots, may be @column. */
gboolean name_mentions(const char *name, const char *column);

/* A list is words with a space between them, or NULL. */
gboolean list_has(const char *list, const char *word);
/* The same, where an item that ends in a star stands for all that start so. */
gboolean list_matches(const char *list, const char *word);
