/* typed.h: text as word processors, web pages and input methods leave it in a file.
 *
 * These compare bytes, so the text need not be valid UTF-8. */
#pragma once

#include <glib.h>

/* Past spaces and tabs, also the no-break, full-width and invisible ones; not past a line's end. */
const char *typed_skip_spaces(const char *text);
/* Takes those and line ends off both ends, in place. Returns @text. */
char *typed_trim(char *text);
/* The same, and then a pair of curly quotes that holds all the rest. */
char *typed_unquote(char *text);
/* Adds the items of @text to @items, which must free them. Commas, semicolons and line ends part
 * them, and each loses its spaces and quotes. */
void typed_split(const char *text, GPtrArray *items);
