/* fields.h: read the keys of the metrics file, in the shapes in which people write them.
 *
 * An error's message starts with the number of its line. A missing entry is NULL. */
#pragma once

#include "base/error.h"
#include "base/yaml_entries.h"

#define MAX_NAME_CHARACTERS 200
#define MAX_TEXT_CHARACTERS 20000

typedef struct {
    const char *noun;    /* as in "a metric" */
    const char *example; /* of one, on one line */
    /* NULL ends them. After a key come the words that people write by mistake for it. */
    const char *const *keys;
} Shape;

gboolean fail_at(const Entry *entry, GError **error, const char *hint, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
gboolean entry_is_empty(const Entry *entry);

/* Puts the entry for each of @shape's keys at its index in @found, which starts as NULLs. */
gboolean fields_find(const Entry *map, const Shape *shape, const Entry **found, GError **error);
/* @text is trimmed, and NULL when blank. */
gboolean field_text(const Entry *entry, size_t max_characters, char **text, GError **error);
/* A list of names, or one alone. @names is never NULL. */
gboolean field_names(const Entry *entry, GStrv *names, GError **error);
/* The value of @name, or else the key under which @item stands. */
gboolean field_name(const Entry *item, const Entry *name, const Shape *shape, char **text,
                    GError **error);
gboolean field_require(const Entry *item, const char *value, const Shape *shape, const char *key,
                       GError **error);
/* The items of a list, of a map by their names, or the one item that has the key @own_key. */
GPtrArray *field_items(const Entry *section, const char *own_key);
