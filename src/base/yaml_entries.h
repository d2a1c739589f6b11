/* yaml_entries.h: a YAML map as a list of names and values, each with its line. */
#pragma once

#include <glib.h>

typedef struct {
    const char *shape_hint; /* the remedy for a file of another shape */
    size_t max_values;      /* a value takes some eighty times the two bytes that can write it */
} YamlForm;

/* For metrics and cases. */
#define MAX_DOCUMENT_VALUES 2000000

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
    gboolean is_flow;  /* a list or map in brackets */
    guint plain_lines; /* over how many its text is written, without quotes; otherwise 0 */
} Entry;

/* The map that @content holds; an empty one for an empty file. An error's message starts
 * with the number of its line, and quotes nothing of the file. */
Entry *yaml_read_entries(const GString *content, const YamlForm *form, GError **error);
void entry_free(Entry *entry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Entry, entry_free)

/* Case does not matter, and "-" stands for "_". Both take NULL as an empty map. */
const Entry *entry_find(const Entry *map, const char *name);
/* NULL also for blank text. */
const char *entry_text(const Entry *map, const char *name);

/* Puts @entry's line before the message. Returns FALSE. */
gboolean entry_blame(const Entry *entry, GError **error);
