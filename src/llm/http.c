#include "llm/http.h"

#include "base/cancel.h"

#include <arpa/inet.h>
#include <curl/curl.h>
#include <pthread.h>

#define CONNECT_TIMEOUT_SECONDS 5L
#define STALL_SECONDS 120L
#define MAX_REDIRECTS 8L
#define MAX_KEPT_BODY_BYTES 4000000
#define MAX_KEPT_HEADERS 200

typedef struct curl_slist HeaderList;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CURL, curl_easy_cleanup)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HeaderList, curl_slist_free_all)

struct Http {
    CURLM *multi;
    const Caller *caller;
};

typedef struct {
    CURL *curl;
    Exchange *exchange;
    GError *error; /* why on_body stopped */
} Transfer;

static void
start_curl(void)
{
    curl_global_init(CURL_GLOBAL_DEFAULT);
}

Http *
http_new(const Caller *caller)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    Http *http = g_new(Http, 1);

    pthread_once(&once, start_curl);
    *http = (Http){curl_multi_init(), caller};
    return http;
}

void
http_free(Http *http)
{
    curl_multi_cleanup(http->multi);
    g_free(http);
}

const Caller *
http_caller(const Http *http)
{
    return http->caller;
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

    curl_easy_getinfo(transfer->curl, CURLINFO_RESPONSE_CODE, &transfer->exchange->status);
    /* A status line: the headers so far were a redirect's. */
    if (length > strlen("HTTP/") && strncmp(line, "HTTP/", strlen("HTTP/")) == 0)
        g_hash_table_remove_all(headers);
    else if (colon != NULL && g_hash_table_size(headers) < MAX_KEPT_HEADERS)
        g_hash_table_replace(headers, g_ascii_strdown(line, colon - line),
                             g_strstrip(g_strndup(colon + 1, length - (size_t)(colon + 1 - line))));
    return length;
}

static size_t
take_body(const char *bytes, size_t size G_GNUC_UNUSED, size_t length, void *data)
{
    Transfer *transfer = data;
    Exchange *exchange = transfer->exchange;

    if (exchange->is_complete)
        return length;
    if (exchange->on_body != NULL && exchange_succeeded(exchange))
        return exchange->on_body(exchange, bytes, length, &transfer->error) ? length : 0;
    g_string_append_len(exchange->body, bytes, (gssize)length);
    exchange->is_complete = exchange->body->len > MAX_KEPT_BODY_BYTES;
    return length;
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
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, take_body);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, transfer);
    curl_easy_setopt(curl, CURLOPT_NOBODY, (long)exchange->is_head);
    /* What is meant for this machine must not leave it through a proxy. */
    if (http_is_loopback(exchange->url))
        curl_easy_setopt(curl, CURLOPT_PROXY, "");
    if (exchange->json != NULL)
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, exchange->json);
    if (exchange->upload != NULL) {
        curl_easy_setopt(curl, CURLOPT_POST, 1L);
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
drive(Http *http, Transfer *transfer)
{
    const Exchange *exchange = transfer->exchange;
    gint64 next_report = 0;
    int is_running = 1;
    int queued = 0;
    CURLMsg *message;

    /* After the end marker, one more round lets the connection finish and be kept. */
    for (int rounds_left = 2; is_running; rounds_left -= exchange->is_complete) {
        curl_off_t sent = 0;

        if (rounds_left == 0 || askdb_cancel_is_requested(http->caller->cancel) ||
            curl_multi_poll(http->multi, NULL, 0, CANCEL_POLL_MS, NULL) != CURLM_OK ||
            curl_multi_perform(http->multi, &is_running) != CURLM_OK)
            return CURLE_ABORTED_BY_CALLBACK;
        if (exchange->progress != NULL && g_get_monotonic_time() >= next_report) {
            curl_easy_getinfo(transfer->curl, CURLINFO_SIZE_UPLOAD_T, &sent);
            event_send_progress(http->caller, exchange->progress, sent, exchange->upload_size);
            next_report = deadline_after(PROGRESS_INTERVAL_SECONDS);
        }
    }
    message = curl_multi_info_read(http->multi, &queued);
    return message ? message->data.result : CURLE_ABORTED_BY_CALLBACK;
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
http_send(Http *http, Exchange *exchange, GError **error)
{
    g_autoptr(HeaderList) headers = list_headers(exchange);
    g_autoptr(CURL) curl = curl_easy_init();
    Transfer transfer = {curl, exchange, NULL};
    CURLcode code;

    exchange->reply_headers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    exchange->body = g_string_new(NULL);
    configure(&transfer, headers);
    curl_multi_add_handle(http->multi, curl);
    code = drive(http, &transfer);
    curl_multi_remove_handle(http->multi, curl);
    if (transfer.error != NULL)
        return fail_with(error, &transfer.error);
    return cancel_check(http->caller->cancel, error) &&
           (code == CURLE_OK || exchange->is_complete || fail_transfer(&transfer, code, error));
}
