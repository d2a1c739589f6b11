/* file.h: lets a scope close a file, and reads a whole one within a limit. */
#pragma once

#include <glib.h>
#include <stdio.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

/* Refuses a file past @max_bytes, a whole number of MiB, without reading it all. @remedy is for
 * one that is missing. */
GString *read_limited_file(const char *path, size_t max_bytes, const char *remedy, GError **error);
/* Whether both paths lead to one file or folder, which exists. */
gboolean files_are_same(const char *first, const char *second);

static inline const char *
skip_byte_order_mark(const char *text)
{
    return text + (g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
}
