/* rows.h: read a reply in TabSeparatedWithNamesAndTypes, from pieces of any size. No I/O.
 *
 * A server that fails after it has sent rows writes its error where the next row would be. */
#pragma once

#include "base/result.h"

typedef struct {
    AskdbQuery *result;
    const QueryLimits *limits;
    GString *line;      /* that is not yet whole */
    GStrv names;        /* until the types arrive */
    GArray *kinds;      /* of each column */
    GString *rest;      /* the start of what follows the last row that was taken */
    gboolean is_broken; /* that is no row */
    char *suspect;      /* the last row that reads like an error, or NULL */
    size_t bytes_since_suspect;
} ChRows;

ChRows *ch_rows_new(const char *sql, const QueryLimits *limits);
void ch_rows_free(ChRows *rows);

/* FALSE once no more is wanted. */
gboolean ch_rows_feed(ChRows *rows, const char *bytes, size_t length);
/* Whether every byte so far was part of a whole row, or came after a limit. */
gboolean ch_rows_are_sound(const ChRows *rows);
/* From "Code: " on, in the text that was no row or else in the suspect; or NULL. */
const char *ch_rows_error(const ChRows *rows);

/* Without Nullable() and its like; the closing brackets stay. */
const char *ch_inner_type(const char *type);
