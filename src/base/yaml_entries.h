/* yaml_entries.h: a YAML map as a list of names and values, each with its line. */
#pragma once

#include <glib.h>

#define YAML_SHAPE_HINT "Write one setting a line, as in \"db: shop.db\"."

typedef enum {
    ENTRY_TEXT,
    ENTRY_LIST,
    ENTRY_MAP,
} EntryKind;

typedef struct {
    EntryKind kind;
    char *name;          /* NULL in a list */
    char *text;          /* NULL for null, a list and a map */
    GPtrArray *children; /* of Entry */
    size_t line;
} Entry;

/* The map that @content holds; an empty one for an empty file. An error's message starts
 * with the number of its line, and quotes nothing of the file. */
Entry *yaml_read_entries(const GString *content, GError **error);
void entry_free(Entry *entry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Entry, entry_free)

/* Case does not matter, and "-" stands for "_". Both take NULL as an empty map. */
const Entry *entry_find(const Entry *map, const char *name);
/* NULL also for blank text. */
const char *entry_text(const Entry *map, const char *name);

/* Puts @entry's line before the message. Returns FALSE. */
gboolean entry_blame(const Entry *entry, GError **error);
