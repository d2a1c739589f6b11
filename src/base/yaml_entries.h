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
    /* For editing the file. Positions count characters, after any byte-order mark. */
    size_t column;      /* of its name, or of its value in a list */
    size_t value_start; /* where its value is written */
    size_t value_end;
    gboolean is_flow; /* a list or map in brackets */
} Entry;

/* The map that @content holds; an empty one for an empty file. An error's message starts
 * with the number of its line, and quotes nothing of the file. */
Entry *yaml_read_entries(const GString *content, GError **error);
/* The same for a longer document, which may use anchors and aliases. @shape_hint is the
 * remedy for a file of another shape. */
Entry *yaml_read_document(const GString *content, const char *shape_hint, GError **error);
void entry_free(Entry *entry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Entry, entry_free)

/* Case does not matter, and "-" stands for "_". Both take NULL as an empty map. */
const Entry *entry_find(const Entry *map, const char *name);
/* NULL also for blank text. */
const char *entry_text(const Entry *map, const char *name);

/* Puts @entry's line before the message. Returns FALSE. */
gboolean entry_blame(const Entry *entry, GError **error);
