/* pack.h: the web page's files, which stay compressed inside the program. Nothing reads them until
 * a browser asks. web/scripts/pack.js writes the pack, which is empty in a build without Node. */
#pragma once

#include <glib.h>

typedef struct {
    const char *type;
    gboolean is_immutable; /* its name changes with its content */
    const char *gzip;
    gsize gzip_size;
    gsize plain_size;
} PackedFile;

gboolean pack_find(const char *path, PackedFile *file);
GBytes *pack_inflate(const PackedFile *file);
