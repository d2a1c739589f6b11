/* stream.h: cut a reply's bytes into whole messages, wherever the reads happen to stop.
 * It never sees a socket. */
#pragma once

#include <glib.h>

#define MAX_STREAM_MESSAGE_BYTES 4000000

typedef enum {
    FRAMING_EVENTS, /* server-sent events, or one JSON body from a server that does not stream */
    FRAMING_LINES,  /* one JSON value a line */
} Framing;

typedef gboolean (*StreamHandler)(const char *message, void *data, GError **error);

typedef struct StreamReader StreamReader;

StreamReader *stream_reader_new(Framing framing, StreamHandler handler, void *data);
void stream_reader_free(StreamReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StreamReader, stream_reader_free)

gboolean stream_reader_feed(StreamReader *reader, const char *bytes, size_t size, GError **error);
/* Delivers a last message that the stream did not close properly. */
gboolean stream_reader_finish(StreamReader *reader, GError **error);
