/* The first thread only reads, so that it hears of a cancellation while others run the tools. */
#include "mcp/pipe.h"

#include "base/cancel.h"
#include "base/text.h"
#include "mcp/calls.h"
#include "mcp/protocol.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#define MAX_LINE_BYTES 2000000
#define MAX_RUNNING_CALLS 8
#define MAX_CALLS_IN_HAND 256
/* For a script that writes its requests and closes the pipe. */
#define GRACE_SECONDS 1
#define GRACE_POLL_SECONDS 0.002
/* A signal that another thread takes does not end the wait for input. */
#define INPUT_POLL_MS 500
/* The parser recurses. */
#define STACK_BYTES ((size_t)8 << 20)

typedef struct {
    Askdb *askdb;
    const AskdbCancel *stop;
    McpCalls calls;

    pthread_mutex_t lock; /* guards the next two */
    GQueue waiting;       /* of Job */
    gboolean is_closed;
    pthread_cond_t has_changed;

    pthread_mutex_t store_lock;
    AskdbStore *store; /* opened at the first question */

    /* The reading thread's. */
    pthread_t workers[MAX_RUNNING_CALLS];
    guint worker_count;
    GString *line;
    gboolean is_line_refused;
    gboolean has_shaken_hands;
} Pipe;

typedef struct {
    Pipe *pipe;
    McpMessage *message;
    McpCall call;
    GList link;
} Job;

static void
write_line(const char *text)
{
    flockfile(stdout);
    (void)puts(text);
    (void)fflush(stdout);
    funlockfile(stdout);
}

static void
log_notice(const AskdbEvent *event, void *data G_GNUC_UNUSED)
{
    g_autofree char *line =
        event->kind == ASKDB_EVENT_NOTICE ? text_clip_line(event->text, MAX_LINE_BYTES) : NULL;

    if (line != NULL)
        g_printerr("%s\n", line);
}

static AskdbAnswer *
ask(void *data, const char *question, const char *id, AskdbError **error)
{
    const Job *job = data;
    Pipe *pipe = job->pipe;
    g_autoptr(AskdbConversation) conversation = NULL;

    pthread_mutex_lock(&pipe->store_lock);
    if (pipe->store == NULL)
        pipe->store = askdb_store_open(pipe->askdb->config, error);
    conversation = pipe->store ? askdb_conversation_open(pipe->store, id, error) : NULL;
    pthread_mutex_unlock(&pipe->store_lock);
    return conversation
               ? askdb_ask(pipe->askdb, conversation, question, log_notice, NULL, job->call.cancel)
               : NULL;
}

static AskdbQuery *
run_sql(void *data, const char *sql, AskdbError **error)
{
    const Job *job = data;

    return askdb_run_sql(job->pipe->askdb, sql, job->call.cancel, error);
}

static Job *
await_job(Pipe *pipe)
{
    const GList *link;

    pthread_mutex_lock(&pipe->lock);
    while (pipe->waiting.length == 0 && !pipe->is_closed)
        pthread_cond_wait(&pipe->has_changed, &pipe->lock);
    link = g_queue_pop_head_link(&pipe->waiting);
    pthread_mutex_unlock(&pipe->lock);
    return link ? link->data : NULL;
}

static void *
work(void *data)
{
    Pipe *pipe = data;

    for (Job *job = await_job(pipe); job != NULL; job = await_job(pipe)) {
        g_autofree char *reply =
            mcp_reply(job->message, &(McpHost){pipe->askdb, job->call.cancel, ask, run_sql, job});

        mcp_calls_remove(&pipe->calls, &job->call);
        if (!job->call.is_withdrawn)
            write_line(reply);
        askdb_cancel_free(job->call.cancel);
        mcp_message_free(job->message);
        g_free(job);
    }
    return NULL;
}

/* Whether a thread will be there for one more call. */
static gboolean
make_room(Pipe *pipe)
{
    const guint in_hand = mcp_calls_count(&pipe->calls);
    pthread_attr_t attributes;

    if (in_hand >= pipe->worker_count && pipe->worker_count < MAX_RUNNING_CALLS) {
        pthread_attr_init(&attributes);
        pthread_attr_setstacksize(&attributes, STACK_BYTES);
        if (pthread_create(&pipe->workers[pipe->worker_count], &attributes, work, pipe) == 0)
            pipe->worker_count++;
        pthread_attr_destroy(&attributes);
    }
    return pipe->worker_count > 0 && in_hand < MAX_CALLS_IN_HAND;
}

/* Takes @message. */
static void
hand_over(Pipe *pipe, McpMessage *message)
{
    Job *job = g_new(Job, 1);

    *job = (Job){pipe, message, {"", message->id, askdb_cancel_new()}, {job}};
    mcp_calls_add(&pipe->calls, &job->call);
    pthread_mutex_lock(&pipe->lock);
    g_queue_push_tail_link(&pipe->waiting, &job->link);
    pthread_cond_signal(&pipe->has_changed);
    pthread_mutex_unlock(&pipe->lock);
}

static void
reply_at_once(const Pipe *pipe, McpMessage *message)
{
    g_autofree char *reply = mcp_reply(message, &(McpHost){pipe->askdb});

    write_line(reply);
}

static void
take_message(Pipe *pipe)
{
    g_autoptr(McpMessage) message = mcp_message_read(pipe->line->str, pipe->line->len);

    if (!mcp_message_wants_reply(message)) {
        mcp_calls_withdraw(&pipe->calls, "", mcp_message_cancelled_id(message));
        return;
    }
    pipe->has_shaken_hands |= g_str_equal(message->method, "initialize");
    message->is_stateless |= !pipe->has_shaken_hands && !g_str_equal(message->method, "ping");
    if (g_str_equal(message->method, "tools/call")) {
        if (make_room(pipe)) {
            hand_over(pipe, g_steal_pointer(&message));
            return;
        }
        mcp_message_fault(message, RPC_INTERNAL_ERROR,
                          "%d calls are in hand; wait for their replies", MAX_CALLS_IN_HAND);
    }
    reply_at_once(pipe, message);
}

static void
end_line(Pipe *pipe)
{
    if (!pipe->is_line_refused && strspn(pipe->line->str, " \t\r") < pipe->line->len)
        take_message(pipe);
    g_string_truncate(pipe->line, 0);
    pipe->is_line_refused = FALSE;
}

static void
extend_line(Pipe *pipe, const char *bytes, size_t size)
{
    g_autoptr(McpMessage) unread = NULL;

    if (pipe->is_line_refused)
        return;
    if (g_string_append_len(pipe->line, bytes, (gssize)size)->len <= MAX_LINE_BYTES)
        return;
    pipe->is_line_refused = TRUE;
    unread = g_new0(McpMessage, 1);
    mcp_message_fault(unread, RPC_BAD_REQUEST, "cannot take a line of more than %d bytes",
                      MAX_LINE_BYTES);
    reply_at_once(pipe, unread);
}

static void
take_bytes(Pipe *pipe, const char *bytes, const char *end)
{
    while (bytes < end) {
        const char *newline = memchr(bytes, '\n', (size_t)(end - bytes));

        extend_line(pipe, bytes, (size_t)((newline ? newline : end) - bytes));
        if (newline == NULL)
            return;
        end_line(pipe);
        bytes = newline + 1;
    }
}

static void
read_input(Pipe *pipe)
{
    char bytes[1 << 16];

    while (!askdb_cancel_is_requested(pipe->stop) && !ferror(stdout)) {
        ssize_t size;

        if (poll(&(struct pollfd){STDIN_FILENO, POLLIN}, 1, INPUT_POLL_MS) <= 0)
            continue;
        size = read(STDIN_FILENO, bytes, sizeof bytes);
        if (size == 0 || (size < 0 && errno != EINTR && errno != EAGAIN)) {
            end_line(pipe);
            return;
        }
        take_bytes(pipe, bytes, bytes + MAX(size, 0));
    }
}

static void
finish_calls(Pipe *pipe)
{
    const gint64 deadline = deadline_after(GRACE_SECONDS);

    while (mcp_calls_count(&pipe->calls) > 0 && g_get_monotonic_time() < deadline &&
           cancel_sleep(pipe->stop, GRACE_POLL_SECONDS, NULL))
        continue;
    mcp_calls_cancel_all(&pipe->calls);
    pthread_mutex_lock(&pipe->lock);
    pipe->is_closed = TRUE;
    pthread_cond_broadcast(&pipe->has_changed);
    pthread_mutex_unlock(&pipe->lock);
    for (guint i = 0; i < pipe->worker_count; i++)
        pthread_join(pipe->workers[i], NULL);
}

bool
mcp_serve_stdio(const AskdbConfig *config, const AskdbCancel *stop, AskdbError **error)
{
    g_autoptr(GString) line = g_string_new(NULL);
    Pipe pipe = {
        .askdb = askdb_open(config, stop, error),
        .stop = stop,
        .calls = MCP_CALLS_INIT,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .has_changed = PTHREAD_COND_INITIALIZER,
        .store_lock = PTHREAD_MUTEX_INITIALIZER,
        .line = line,
    };

    if (pipe.askdb == NULL)
        return false;
    read_input(&pipe);
    finish_calls(&pipe);
    askdb_store_close(pipe.store);
    askdb_close(pipe.askdb);
    return true;
}
