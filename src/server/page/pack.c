#include "server/page/pack.h"

#define ZLIB_CONST
#include <zlib.h>

#define EXPECT_GZIP 16

extern const char embedded_page[];
extern const size_t embedded_page_size;

static const char *
take_field(const char **at)
{
    const char *field = *at;

    *at += strlen(field) + 1;
    return field;
}

gboolean
pack_find(const char *path, PackedFile *file)
{
    for (const char *at = embedded_page; at < embedded_page + embedded_page_size;
         at += file->gzip_size) {
        const char *name = take_field(&at);

        file->type = take_field(&at);
        file->is_immutable = g_str_equal(take_field(&at), "true");
        file->plain_size = g_ascii_strtoull(take_field(&at), NULL, 10);
        file->gzip_size = g_ascii_strtoull(take_field(&at), NULL, 10);
        file->gzip = at;
        if (g_str_equal(name, path))
            return TRUE;
    }
    return FALSE;
}

GBytes *
pack_inflate(const PackedFile *file)
{
    Bytef *plain = g_malloc(file->plain_size);
    z_stream stream = {.next_in = (const Bytef *)file->gzip,
                       .avail_in = (uInt)file->gzip_size,
                       .next_out = plain,
                       .avail_out = (uInt)file->plain_size};

    if (inflateInit2(&stream, MAX_WBITS + EXPECT_GZIP) != Z_OK ||
        inflate(&stream, Z_FINISH) != Z_STREAM_END)
        g_error("could not inflate a file of the web page");
    inflateEnd(&stream);
    return g_bytes_new_take(plain, file->plain_size);
}
