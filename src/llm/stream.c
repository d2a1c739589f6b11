#include "llm/stream.h"

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"

#define DATA_FIELD "data:"

struct StreamReader {
    Framing framing;
    StreamHandler handler;
    void *data;
    GString *line;
    GString *message;
    gboolean is_one_body;
    gboolean is_past_first_line;
    gboolean is_after_return; /* a line feed now belongs to the same line end */
};

StreamReader *
stream_reader_new(Framing framing, StreamHandler handler, void *data)
{
    StreamReader *reader = g_new(StreamReader, 1);

    *reader = (StreamReader){framing, handler, data, g_string_new(NULL), g_string_new(NULL)};
    return reader;
}

void
stream_reader_free(StreamReader *reader)
{
    g_string_free(reader->line, TRUE);
    g_string_free(reader->message, TRUE);
    g_free(reader);
}

static gboolean
deliver(StreamReader *reader, GError **error)
{
    const gboolean is_taken = text_is_blank(reader->message->str) ||
                              reader->handler(reader->message->str, reader->data, error);

    g_string_truncate(reader->message, 0);
    return is_taken;
}

static void
add_to_message(StreamReader *reader, const char *text)
{
    if (reader->message->len > 0)
        g_string_append_c(reader->message, '\n');
    g_string_append(reader->message, text);
}

static gboolean
end_line(StreamReader *reader, GError **error)
{
    GString *line = reader->line;
    gboolean ends_message;

    if (!reader->is_past_first_line && g_str_has_prefix(line->str, BYTE_ORDER_MARK))
        g_string_erase(line, 0, strlen(BYTE_ORDER_MARK));
    reader->is_past_first_line = TRUE;
    /* Gemini also writes an error this way, after events. */
    if (reader->framing == FRAMING_EVENTS && reader->message->len == 0 && line->str[0] == '{')
        reader->is_one_body = TRUE;
    if (reader->framing == FRAMING_LINES || reader->is_one_body)
        add_to_message(reader, line->str);
    else if (g_str_has_prefix(line->str, DATA_FIELD))
        add_to_message(reader,
                       line->str + strlen(DATA_FIELD) + (line->str[strlen(DATA_FIELD)] == ' '));
    ends_message = reader->framing == FRAMING_LINES || (line->len == 0 && !reader->is_one_body);
    g_string_truncate(line, 0);
    return !ends_message || deliver(reader, error);
}

static size_t
line_length(const char *bytes, const char *end)
{
    const char *at = bytes;

    while (at < end && *at != '\n' && *at != '\r')
        at++;
    return (size_t)(at - bytes);
}

gboolean
stream_reader_feed(StreamReader *reader, const char *bytes, size_t size, GError **error)
{
    for (const char *end = bytes + size; bytes < end;) {
        size_t length;

        bytes += reader->is_after_return && *bytes == '\n';
        length = line_length(bytes, end);
        if (reader->message->len + reader->line->len + length > MAX_STREAM_MESSAGE_BYTES)
            return fail(error, ERROR_PROVIDER, "Check that the address is a model server's.",
                        "the server sent a message of more than %d bytes",
                        MAX_STREAM_MESSAGE_BYTES);
        g_string_append_len(reader->line, bytes, (gssize)length);
        bytes += length;
        reader->is_after_return = bytes < end && *bytes == '\r';
        if (bytes == end)
            break;
        bytes++;
        if (!end_line(reader, error))
            return FALSE;
    }
    return TRUE;
}

gboolean
stream_reader_finish(StreamReader *reader, GError **error)
{
    return end_line(reader, error) && deliver(reader, error);
}
