/* cache_fields.h: move values to or from the bytes of a cache file.
 *
 * The same call writes a field and reads it, so a record's layout is stated once. Writing changes
 * nothing but `out`. Reading past the end gives zeros and NULLs, and sets `is_broken`. */
#pragma once

#include <glib.h>

typedef struct {
    GString *out; /* NULL when reading */
    const char *at;
    const char *end;
    gboolean is_broken;
} Fields;

/* NULL @content is empty. */
Fields fields_reading(const GString *content);

void fields_number(Fields *fields, gint64 *number);
void fields_count(Fields *fields, guint *count);
void fields_flag(Fields *fields, gboolean *flag);
/* @text may be NULL. Reading frees what was there. */
void fields_text(Fields *fields, char **text);
/* Reading adds to @texts. */
void fields_texts(Fields *fields, GPtrArray *texts);
/* @count texts in one block, each ended by a NUL. Reading puts an empty one after them. */
void fields_block(Fields *fields, char **block, guint *count);
/* How many items follow: @length when writing, and never more than can be there when reading. */
guint fields_length(Fields *fields, guint length);
