#include "server/monitor.h"
#include "server/outbox.h"
#include "server/router.h"
#include "server/workers.h"

#include <malloc.h>
#include <netdb.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <unistd.h>

#define MAX_CONNECTIONS 10000
#define QUIET_CLIENT_SECONDS 30
#define HEADER_BYTES 32768
/* All bodies that are still arriving share this, but small ones are always let in. */
#define MAX_ARRIVING_BYTES 100000000
#define SMALL_BODY_BYTES 8192
/* A question has its client's socket, its model's, and its trace. */
#define FILES_A_CONNECTION 3
#define RETRY_SECONDS 2
#define CROWD_REQUESTS 100

struct Transport {
    const Server *server;
    struct MHD_Daemon *daemon;
    Workers *workers;
    size_t arriving_bytes;
    int listener; /* once the daemon has given it back; otherwise -1 */
    atomic_bool is_draining;
    pthread_mutex_t lock;
    GQueue admitted;     /* of Passage, until its connection has finished with it */
    guint most_admitted; /* since memory was last given back */
};

/* A request, as long as its connection or its handler has it. */
typedef struct {
    Request request;
    GList link; /* among the admitted, if its data is set */
    int socket;
    HttpStatus refusal; /* the rest of the body is read and dropped */
    gboolean is_handed_over;
    atomic_int references;
} Passage;

static void
passage_unref(Passage *passage)
{
    Request *request = &passage->request;

    if (--passage->references > 0)
        return;
    g_free(request->id);
    g_free(request->method);
    g_free(request->path);
    g_free(request->peer);
    g_free(request->user);
    g_hash_table_unref(request->headers);
    g_string_free(request->body, TRUE);
    askdb_cancel_free(request->cancel);
    json_decref(request->parameters);
    json_decref(request->json);
    outbox_free(request->outbox);
    g_free(passage);
}

static enum MHD_Result
copy_value(void *data, enum MHD_ValueKind kind, const char *name, const char *value)
{
    Request *request = data;
    g_autofree char *escaped =
        g_strdelimit(g_strdup(value ? value : ""), kind == MHD_HEADER_KIND ? "" : "+", ' ');
    g_autofree char *plain = kind == MHD_HEADER_KIND ? NULL : g_uri_unescape_string(escaped, NULL);
    g_autofree char *valid = g_utf8_make_valid(plain ? plain : escaped, -1);

    if (kind == MHD_HEADER_KIND)
        g_hash_table_insert(request->headers, g_ascii_strdown(name, -1), g_steal_pointer(&valid));
    else
        json_object_set_new(request->parameters, name, json_string(valid));
    return MHD_YES;
}

/* An escaped slash in a path is part of a name, so paths are cut up first and unescaped later. */
static size_t
keep_escapes(void *data G_GNUC_UNUSED, struct MHD_Connection *connection G_GNUC_UNUSED, char *text)
{
    return strlen(text);
}

static Passage *
passage_new(const Transport *transport, struct MHD_Connection *connection, const char *method,
            const char *path)
{
    Passage *passage = g_new0(Passage, 1);
    char peer[NI_MAXHOST] = "";

    getnameinfo(
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr,
        sizeof(struct sockaddr_storage), peer, sizeof peer, NULL, 0, NI_NUMERICHOST);
    passage->request = (Request){
        .server = transport->server,
        .id = g_uuid_string_random(),
        .method = g_utf8_make_valid(method, -1),
        .path = g_utf8_make_valid(path, -1),
        .peer = g_strdup(peer),
        .headers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .body = g_string_new(NULL),
        .cancel = askdb_cancel_new(),
        .start = g_get_monotonic_time(),
        .parameters = json_object(),
        .outbox = outbox_new(connection),
    };
    passage->socket =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    passage->references = 1;
    MHD_get_connection_values(connection, MHD_HEADER_KIND | MHD_GET_ARGUMENT_KIND, copy_value,
                              &passage->request);
    respond_header(&passage->request, "X-Request-Id", passage->request.id);
    respond_header(&passage->request, "X-Content-Type-Options", "nosniff");
    return passage;
}

static void
finish(Request *request)
{
    if (request->status == 0)
        respond_problem(request, HTTP_INTERNAL_ERROR, "failed", "Report it, with the request's id.",
                        "the route gave no reply");
    monitor_log_request(request);
    outbox_finish(request->outbox);
}

static void
handle(void *data)
{
    Passage *passage = data;

    router_serve(&passage->request);
    finish(&passage->request);
    passage_unref(passage);
}

static void
refuse(Request *request, HttpStatus status)
{
    if (status == HTTP_TOO_LARGE) {
        respond_problem(request, status, "too_large", "Send less.",
                        "the body is larger than %d bytes", MAX_BODY_BYTES);
    } else {
        respond_retry_after(request, RETRY_SECONDS);
        respond_problem(request, status, "overloaded", "Try again shortly.",
                        "the server is busy, or stopping");
    }
    finish(request);
}

static void
hand_over(Transport *transport, Passage *passage)
{
    passage->is_handed_over = TRUE;
    transport->arriving_bytes -= passage->request.body->len;
    pthread_mutex_lock(&transport->lock);
    passage->link.data = passage;
    g_queue_push_tail_link(&transport->admitted, &passage->link);
    pthread_mutex_unlock(&transport->lock);
    passage->references++;
    if (passage->refusal == 0 && !transport->is_draining &&
        workers_run(transport->workers, handle, passage))
        return;
    passage->references--;
    refuse(&passage->request, passage->refusal ? passage->refusal : HTTP_UNAVAILABLE);
}

static void
take_bytes(Transport *transport, Passage *passage, const char *bytes, size_t count)
{
    GString *body = passage->request.body;

    if (body->len + count > MAX_BODY_BYTES)
        passage->refusal = HTTP_TOO_LARGE;
    else if (passage->refusal == 0 && body->len + count > SMALL_BODY_BYTES &&
             transport->arriving_bytes > MAX_ARRIVING_BYTES)
        passage->refusal = HTTP_UNAVAILABLE;
    if (passage->refusal != 0)
        return;
    g_string_append_len(body, bytes, (gssize)count);
    transport->arriving_bytes += count;
}

/* A client that is still sending may miss an early reply, so a body that is only somewhat too
 * large is read to its end. */
static gboolean
is_far_too_large(const Request *request)
{
    const char *length = request_header(request, "content-length");
    const guint64 slack = request_header(request, "expect") ? 1 : 50;

    return length != NULL && g_ascii_strtoull(length, NULL, 10) > slack * MAX_BODY_BYTES;
}

static enum MHD_Result
on_access(void *data, struct MHD_Connection *connection, const char *path, const char *method,
          const char *version G_GNUC_UNUSED, const char *bytes, size_t *count, void **state)
{
    Transport *transport = data;
    Passage *passage = *state;

    if (passage == NULL) {
        *state = passage = passage_new(transport, connection, method, path);
        if (!is_far_too_large(&passage->request))
            return MHD_YES;
        passage->refusal = HTTP_TOO_LARGE;
    } else if (*count > 0) {
        take_bytes(transport, passage, bytes, *count);
        *count = 0;
        return MHD_YES;
    }
    if (!passage->is_handed_over)
        hand_over(transport, passage);
    return outbox_deliver(passage->request.outbox, &passage->request);
}

static void
on_completed(void *data, struct MHD_Connection *connection G_GNUC_UNUSED, void **state,
             enum MHD_RequestTerminationCode reason G_GNUC_UNUSED)
{
    Transport *transport = data;
    Passage *passage = g_steal_pointer(state);

    if (passage == NULL)
        return;
    outbox_detach(passage->request.outbox);
    askdb_cancel_request(passage->request.cancel);
    pthread_mutex_lock(&transport->lock);
    if (passage->is_handed_over)
        g_queue_unlink(&transport->admitted, &passage->link);
    else
        transport->arriving_bytes -= passage->request.body->len;
    pthread_mutex_unlock(&transport->lock);
    passage_unref(passage);
}

static unsigned
raise_file_limit(void)
{
    struct rlimit files = {0};

    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
    return (unsigned)MIN(files.rlim_cur / FILES_A_CONNECTION, MAX_CONNECTIONS);
}

Transport *
transport_start(const Server *server, int listener, GError **error)
{
    Transport *transport = g_new0(Transport, 1);

    transport->server = server;
    transport->listener = -1;
    transport->workers = workers_new(config_count(server->config, SETTING_MAX_REQUESTS));
    pthread_mutex_init(&transport->lock, NULL);
    /* clang-format off */
    transport->daemon = MHD_start_daemon(
        MHD_USE_AUTO_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, on_access, transport,
        MHD_OPTION_LISTEN_SOCKET, listener,
        MHD_OPTION_CONNECTION_LIMIT, raise_file_limit(),
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)QUIET_CLIENT_SECONDS,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)HEADER_BYTES,
        MHD_OPTION_NOTIFY_COMPLETED, on_completed, transport,
        MHD_OPTION_UNESCAPE_CALLBACK, keep_escapes, NULL,
        MHD_OPTION_END);
    /* clang-format on */
    if (transport->daemon != NULL)
        return transport;
    workers_free(transport->workers);
    g_free(transport);
    fail(error, ERROR_FAILED, "Check the limits on files and threads.",
         "could not start the HTTP server");
    return NULL;
}

/* malloc would keep a crowd's memory for good, between the few blocks that outlive it. */
static void
give_back_memory(Transport *transport, guint admitted)
{
    transport->most_admitted = MAX(transport->most_admitted, admitted);
    if (transport->most_admitted < CROWD_REQUESTS || admitted > transport->most_admitted / 20)
        return;
    transport->most_admitted = admitted;
    malloc_trim(0);
}

/* libmicrohttpd does not look at the socket of a suspended connection. */
void
transport_watch(Transport *transport)
{
    g_autofree struct pollfd *sockets = NULL;
    guint count = 0;

    pthread_mutex_lock(&transport->lock);
    sockets = g_new(struct pollfd, transport->admitted.length);
    for (GList *link = transport->admitted.head; link != NULL; link = link->next)
        sockets[count++] = (struct pollfd){((Passage *)link->data)->socket, POLLRDHUP};
    poll(sockets, count, 0);
    count = 0;
    for (GList *link = transport->admitted.head; link != NULL; link = link->next) {
        const Request *request = &((Passage *)link->data)->request;

        if (sockets[count++].revents != 0)
            askdb_cancel_request(request->cancel);
        outbox_keep_alive(request->outbox);
    }
    pthread_mutex_unlock(&transport->lock);
    give_back_memory(transport, count);
}

void
transport_drain(Transport *transport)
{
    transport->is_draining = TRUE;
    transport->listener = MHD_quiesce_daemon(transport->daemon);
    shutdown(transport->listener, SHUT_RDWR);
}

gboolean
transport_is_idle(Transport *transport)
{
    gboolean is_idle;

    pthread_mutex_lock(&transport->lock);
    is_idle = transport->admitted.length == 0;
    pthread_mutex_unlock(&transport->lock);
    return is_idle;
}

void
transport_stop(Transport *transport)
{
    pthread_mutex_lock(&transport->lock);
    for (GList *link = transport->admitted.head; link != NULL; link = link->next)
        askdb_cancel_request(((Passage *)link->data)->request.cancel);
    pthread_mutex_unlock(&transport->lock);
    workers_finish(transport->workers);
    MHD_stop_daemon(transport->daemon);
    workers_free(transport->workers);
    close(transport->listener);
    pthread_mutex_destroy(&transport->lock);
    g_free(transport);
}
