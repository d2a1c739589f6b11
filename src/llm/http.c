#include "llm/http.h"

#include "base/cancel.h"
#include "llm/reactor.h"

#include <arpa/inet.h>
#include <stdatomic.h>

#define CONNECT_TIMEOUT_SECONDS 5L
#define STALL_SECONDS 120L
#define LINGER_SECONDS 0.05
/* A model writes a few words at a time, and each call that waits has such a buffer. */
#define RECEIVE_BYTES 2048L
#define MAX_REDIRECTS 8L
#define MAX_KEPT_BODY_BYTES 4000000
#define MAX_KEPT_HEADERS 200

typedef struct curl_slist HeaderList;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CURL, curl_easy_cleanup)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HeaderList, curl_slist_free_all)

typedef struct {
    CURL *curl;
    Exchange *exchange;
    GError *error; /* why on_body stopped */
    _Atomic gint64 sent;
} Transfer;

static void
start_curl(void)
{
    curl_global_init(CURL_GLOBAL_DEFAULT);
}

static CURL *
handle_new(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, start_curl);
    return curl_easy_init();
}

void
exchange_clear(Exchange *exchange)
{
    g_clear_pointer(&exchange->reply_headers, g_hash_table_unref);
    if (exchange->body != NULL)
        g_string_free(g_steal_pointer(&exchange->body), TRUE);
}

gboolean
exchange_succeeded(const Exchange *exchange)
{
    return exchange->status / 100 == 2;
}

const char *
exchange_header(const Exchange *exchange, const char *name)
{
    return g_hash_table_lookup(exchange->reply_headers, name);
}

char *
http_origin(const char *url)
{
    g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_ENCODED, NULL);

    if (uri == NULL || g_uri_get_host(uri) == NULL || *g_uri_get_host(uri) == '\0' ||
        !g_strv_contains((const char *[]){"http", "https", NULL}, g_uri_get_scheme(uri)))
        return NULL;
    return g_uri_join(G_URI_FLAGS_ENCODED, g_uri_get_scheme(uri), NULL, g_uri_get_host(uri),
                      g_uri_get_port(uri), "", NULL, NULL);
}

gboolean
http_is_loopback(const char *url)
{
    g_autofree char *host = NULL;
    struct in_addr address;

    if (!g_uri_split_network(url, G_URI_FLAGS_ENCODED, NULL, &host, NULL, NULL))
        return FALSE;
    return g_ascii_strcasecmp(host, "localhost") == 0 || g_str_equal(host, "::1") ||
           (inet_pton(AF_INET, host, &address) == 1 && ntohl(address.s_addr) >> 24 == 127);
}

double
http_retry_after(const Exchange *exchange)
{
    const char *milliseconds = exchange_header(exchange, "retry-after-ms");
    const char *value = exchange_header(exchange, "retry-after");
    time_t moment;

    if (milliseconds != NULL && g_ascii_isdigit(*milliseconds))
        return g_ascii_strtod(milliseconds, NULL) / 1000;
    if (value == NULL)
        return -1;
    if (g_ascii_isdigit(*value))
        return g_ascii_strtod(value, NULL);
    moment = curl_getdate(value, NULL);
    return moment < 0 ? -1 : MAX(difftime(moment, time(NULL)), 0);
}

static size_t
take_header(const char *line, size_t size G_GNUC_UNUSED, size_t length, void *data)
{
    Transfer *transfer = data;
    GHashTable *headers = transfer->exchange->reply_headers;
    const char *colon = memchr(line, ':', length);
    curl_off_t received = 0;

    /* A trailer: the reply is being read by now. */
    curl_easy_getinfo(transfer->curl, CURLINFO_SIZE_DOWNLOAD_T, &received);
    if (received > 0 && transfer->exchange->status / 100 != 3)
        return length;
    curl_easy_getinfo(transfer->curl, CURLINFO_RESPONSE_CODE, &transfer->exchange->status);
    /* A status line: the headers so far were a redirect's. */
    if (length > strlen("HTTP/") && strncmp(line, "HTTP/", strlen("HTTP/")) == 0)
        g_hash_table_remove_all(headers);
    else if (colon != NULL && g_hash_table_size(headers) < MAX_KEPT_HEADERS)
        g_hash_table_replace(headers, g_ascii_strdown(line, colon - line),
                             g_strstrip(g_strndup(colon + 1, length - (size_t)(colon + 1 - line))));
    return length;
}

static int
count_sent(void *data, curl_off_t to_receive G_GNUC_UNUSED, curl_off_t received G_GNUC_UNUSED,
           curl_off_t to_send G_GNUC_UNUSED, curl_off_t sent)
{
    ((Transfer *)data)->sent = sent;
    return 0;
}

static gboolean
take_body(Transfer *transfer, const GString *bytes)
{
    Exchange *exchange = transfer->exchange;

    if (exchange->on_body != NULL && exchange_succeeded(exchange))
        return exchange->on_body(exchange, bytes->str, bytes->len, &transfer->error);
    g_string_append_len(exchange->body, bytes->str, (gssize)bytes->len);
    exchange->is_complete = exchange->body->len > MAX_KEPT_BODY_BYTES;
    g_string_truncate(exchange->body, MAX_KEPT_BODY_BYTES);
    return TRUE;
}

static HeaderList *
list_headers(const Exchange *exchange)
{
    /* Waiting for "100 Continue" costs a second where the server ignores it. */
    HeaderList *list = curl_slist_append(NULL, "Expect:");

    if (exchange->json != NULL)
        list = curl_slist_append(list, "Content-Type: application/json");
    if (exchange->bearer != NULL) {
        g_autofree char *header = g_strconcat("Authorization: Bearer ", exchange->bearer, NULL);

        list = curl_slist_append(list, header);
    }
    for (const char *const *header = exchange->headers; header && *header; header++)
        list = curl_slist_append(list, *header);
    return list;
}

static void
configure(Transfer *transfer, HeaderList *headers)
{
    CURL *curl = transfer->curl;
    const Exchange *exchange = transfer->exchange;

    curl_easy_setopt(curl, CURLOPT_URL, exchange->url);
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "askdb/" ASKDB_VERSION);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, CONNECT_TIMEOUT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, (long)(exchange->timeout_seconds * 1000));
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, take_header);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, transfer);
    curl_easy_setopt(curl, CURLOPT_BUFFERSIZE, RECEIVE_BYTES);
    curl_easy_setopt(curl, CURLOPT_NOBODY, (long)exchange->is_head);
    /* What is meant for this machine must not leave it through a proxy. */
    if (http_is_loopback(exchange->url))
        curl_easy_setopt(curl, CURLOPT_PROXY, "");
    if (exchange->json != NULL)
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, exchange->json);
    if (exchange->upload != NULL) {
        curl_easy_setopt(curl, CURLOPT_POST, 1L);
        curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
        curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, count_sent);
        curl_easy_setopt(curl, CURLOPT_XFERINFODATA, transfer);
        curl_easy_setopt(curl, CURLOPT_READDATA, exchange->upload);
        curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)exchange->upload_size);
    }
    if (exchange->is_download) {
        curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
        curl_easy_setopt(curl, CURLOPT_MAXREDIRS, MAX_REDIRECTS);
        curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
        curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, STALL_SECONDS);
        curl_easy_setopt(curl, CURLOPT_BUFFERSIZE, (long)CURL_MAX_READ_SIZE);
    }
}

static CURLcode
drive(const Caller *caller, Transfer *transfer)
{
    const Exchange *exchange = transfer->exchange;
    Job *job = reactor_start(transfer->curl, caller->cancel);
    g_autoptr(GString) bytes = g_string_new(NULL);
    gint64 next_report = exchange->progress ? g_get_monotonic_time() : 0;
    gboolean is_running = TRUE;

    while (is_running && !exchange->is_complete && !askdb_cancel_is_requested(caller->cancel)) {
        is_running = reactor_receive(job, bytes, next_report);
        if (bytes->len > 0 && !take_body(transfer, bytes))
            break;
        if (exchange->progress != NULL && g_get_monotonic_time() >= next_report) {
            event_send_progress(caller, exchange->progress, transfer->sent, exchange->upload_size);
            next_report = deadline_after(PROGRESS_INTERVAL_SECONDS);
        }
    }
    /* After the end marker, one more round lets the connection finish and be kept. */
    if (is_running && exchange->is_complete)
        reactor_receive(job, bytes, deadline_after(LINGER_SECONDS));
    return reactor_finish(job);
}

static gboolean
fail_transfer(const Transfer *transfer, CURLcode code, GError **error)
{
    Exchange *exchange = transfer->exchange;
    g_autofree char *origin = http_origin(exchange->url);
    curl_off_t connected = 0;

    curl_easy_getinfo(transfer->curl, CURLINFO_PRETRANSFER_TIME_T, &connected);
    exchange->is_timed_out = code == CURLE_OPERATION_TIMEDOUT;
    if (code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE)
        return fail(error, ERROR_CONFIG,
                    "Check the address, or add the server's authority to the system's trust store.",
                    "cannot trust the certificate of %s", origin);
    if (exchange->is_timed_out && connected > 0 && exchange->timeout_seconds > 0)
        return fail(error, ERROR_PROVIDER_AWAY, "Try again later, or raise model_timeout.",
                    "%s did not finish its reply within %g s", origin, exchange->timeout_seconds);
    if (exchange->status > 0)
        return fail(error, ERROR_PROVIDER_AWAY, "Try again; if it goes on, check that server.",
                    "the reply from %s was cut off: %s", origin, curl_easy_strerror(code));
    return fail(error, ERROR_PROVIDER_AWAY,
                "Check the address, the network and that the server is running, then try again.",
                "could not reach %s: %s", origin, curl_easy_strerror(code));
}

gboolean
http_send(const Caller *caller, Exchange *exchange, GError **error)
{
    g_autoptr(HeaderList) headers = list_headers(exchange);
    g_autoptr(CURL) curl = handle_new();
    Transfer transfer = {curl, exchange, NULL};
    CURLcode code;

    exchange->reply_headers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    exchange->body = g_string_new(NULL);
    if (!cancel_check(caller->cancel, error))
        return FALSE;
    configure(&transfer, headers);
    code = drive(caller, &transfer);
    if (transfer.error != NULL)
        return fail_with(error, &transfer.error);
    return cancel_check(caller->cancel, error) &&
           (code == CURLE_OK || exchange->is_complete || fail_transfer(&transfer, code, error));
}
