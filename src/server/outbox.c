#include "server/outbox.h"

#include <pthread.h>

#define STREAM_BLOCK_BYTES 4096
#define MAX_QUIET_SECONDS 15

struct Outbox {
    pthread_mutex_t lock;
    struct MHD_Connection *connection; /* NULL once it is over */
    GPtrArray *headers;                /* names and values in turn */
    GBytes *body;
    GString *stream; /* NULL for a reply in one piece */
    size_t sent;     /* of the stream */
    gint64 last_write;
    gboolean is_suspended;
    gboolean is_finished;
};

Outbox *
outbox_new(struct MHD_Connection *connection)
{
    Outbox *outbox = g_new0(Outbox, 1);

    pthread_mutex_init(&outbox->lock, NULL);
    outbox->connection = connection;
    outbox->headers = g_ptr_array_new_with_free_func(g_free);
    return outbox;
}

void
outbox_free(Outbox *outbox)
{
    g_ptr_array_unref(outbox->headers);
    g_clear_pointer(&outbox->body, g_bytes_unref);
    if (outbox->stream != NULL)
        g_string_free(outbox->stream, TRUE);
    pthread_mutex_destroy(&outbox->lock);
    g_free(outbox);
}

void
outbox_add_header(Outbox *outbox, const char *name, const char *value)
{
    pthread_mutex_lock(&outbox->lock);
    g_ptr_array_add(outbox->headers, g_strdup(name));
    g_ptr_array_add(outbox->headers, g_strdelimit(g_strdup(value), "\r\n", ' '));
    pthread_mutex_unlock(&outbox->lock);
}

void
outbox_set_body(Outbox *outbox, GBytes *body)
{
    outbox->body = body;
}

static void
suspend(Outbox *outbox)
{
    outbox->is_suspended = TRUE;
    MHD_suspend_connection(outbox->connection);
}

static void
wake(Outbox *outbox)
{
    if (outbox->is_suspended)
        MHD_resume_connection(outbox->connection);
    outbox->is_suspended = FALSE;
}

static void
append(Outbox *outbox, const char *text)
{
    if (outbox->connection != NULL)
        g_string_append(outbox->stream, text);
    outbox->last_write = g_get_monotonic_time();
    wake(outbox);
}

void
outbox_stream(Outbox *outbox, const char *text)
{
    pthread_mutex_lock(&outbox->lock);
    if (outbox->stream == NULL)
        outbox->stream = g_string_new(NULL);
    append(outbox, text);
    pthread_mutex_unlock(&outbox->lock);
}

void
outbox_keep_alive(Outbox *outbox)
{
    pthread_mutex_lock(&outbox->lock);
    if (outbox->stream != NULL && !outbox->is_finished &&
        g_get_monotonic_time() - outbox->last_write > MAX_QUIET_SECONDS * G_TIME_SPAN_SECOND)
        append(outbox, ":\n\n");
    pthread_mutex_unlock(&outbox->lock);
}

void
outbox_finish(Outbox *outbox)
{
    pthread_mutex_lock(&outbox->lock);
    outbox->is_finished = TRUE;
    wake(outbox);
    pthread_mutex_unlock(&outbox->lock);
}

void
outbox_detach(Outbox *outbox)
{
    pthread_mutex_lock(&outbox->lock);
    outbox->connection = NULL;
    outbox->is_suspended = FALSE;
    pthread_mutex_unlock(&outbox->lock);
}

static ssize_t
read_stream(void *data, uint64_t position G_GNUC_UNUSED, char *buffer, size_t room)
{
    Outbox *outbox = data;
    ssize_t count;

    pthread_mutex_lock(&outbox->lock);
    count = (ssize_t)MIN(room, outbox->stream->len - outbox->sent);
    memcpy(buffer, outbox->stream->str + outbox->sent, (size_t)count);
    outbox->sent += (size_t)count;
    if (outbox->sent == outbox->stream->len) {
        g_string_truncate(outbox->stream, 0);
        outbox->sent = 0;
    }
    if (count == 0 && outbox->is_finished)
        count = MHD_CONTENT_READER_END_OF_STREAM;
    else if (count == 0)
        suspend(outbox);
    pthread_mutex_unlock(&outbox->lock);
    return count;
}

/* The outbox outlives the connection's use of the response. */
static struct MHD_Response *
make_response(Outbox *outbox)
{
    gsize size = 0;
    const void *bytes = outbox->stream ? NULL : g_bytes_get_data(outbox->body, &size);
    struct MHD_Response *response =
        outbox->stream
            ? MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, STREAM_BLOCK_BYTES, read_stream,
                                                outbox, NULL)
            : MHD_create_response_from_buffer(size, (void *)bytes, MHD_RESPMEM_PERSISTENT);

    for (guint i = 0; i < outbox->headers->len; i += 2)
        MHD_add_response_header(response, outbox->headers->pdata[i], outbox->headers->pdata[i + 1]);
    return response;
}

enum MHD_Result
outbox_deliver(Outbox *outbox, const Request *request)
{
    struct MHD_Response *response = NULL;
    enum MHD_Result result = MHD_YES;

    pthread_mutex_lock(&outbox->lock);
    if (outbox->is_finished || outbox->stream != NULL)
        response = make_response(outbox);
    else
        suspend(outbox);
    pthread_mutex_unlock(&outbox->lock);
    if (response != NULL) {
        result = MHD_queue_response(outbox->connection, request->status, response);
        MHD_destroy_response(response);
    }
    return result;
}
