/* http.c: send one statement to ClickHouse's HTTP interface, and stream its reply to rows.c. */
#include "base/cancel.h"
#include "db/clickhouse/connection.h"
#include "db/conventions.h"

#include <math.h>

#define FORMAT "TabSeparatedWithNamesAndTypes"
#define HTTP_OK 200
#define KILL_SECONDS 2
/* After the last row that is kept, for a reply that may be about to end. */
#define LAST_ROW_SECONDS 0.05
#define FIRST_VERSION_TO_SEE_CLIENT_LEAVE 20

typedef struct curl_slist HeaderList;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CURL, curl_easy_cleanup)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HeaderList, curl_slist_free_all)

typedef struct {
    CURL *curl;
    ChRequest *request;
} Transfer;

void
ch_request_clear(ChRequest *request)
{
    g_clear_pointer(&request->id, g_free);
    g_clear_pointer(&request->rows, ch_rows_free);
}

static char *
request_url(const ChConnection *connection, const ChRequest *request)
{
    const double seconds = server_seconds(request->limits, connection->own_seconds);
    GString *url = g_string_new(connection->options.origin);

    g_string_append_printf(url, "/?query_id=%s&default_format=%s", request->id,
                           request->format ? request->format : FORMAT);
    if (connection->options.database != NULL)
        g_string_append_uri_escaped(g_string_append(url, "&database="),
                                    connection->options.database, NULL, FALSE);
    if (connection->sends_limits)
        g_string_append_printf(url, "&max_execution_time=%.0f", ceil(seconds));
    for (guint i = 0; connection->sends_limits && i < connection->cutting_modes->len; i++)
        g_string_append_printf(url, "&%s=throw", (const char *)connection->cutting_modes->pdata[i]);
    if (connection->sends_limits && connection->major_version >= FIRST_VERSION_TO_SEE_CLIENT_LEAVE)
        g_string_append(url, "&cancel_http_readonly_queries_on_client_close=1");
    /* Last, since it forbids further settings. Level 2 would let a statement lift its limits. */
    if (connection->sends_readonly)
        g_string_append(url, "&readonly=1");
    return g_string_free(url, FALSE);
}

static gboolean
fits_header(const char *text)
{
    while (g_ascii_isgraph(*text))
        text++;
    return *text == '\0';
}

static HeaderList *
sign_in(CURL *curl, const ChOptions *options)
{
    g_autofree char *user = g_strconcat("X-ClickHouse-User: ", options->user, NULL);
    g_autofree char *key = g_strconcat("X-ClickHouse-Key: ", options->password, NULL);
    HeaderList *headers = curl_slist_append(NULL, "Expect:");

    headers = curl_slist_append(headers, "Content-Type: text/plain; charset=UTF-8");
    if (fits_header(options->user) && fits_header(options->password))
        return curl_slist_append(curl_slist_append(headers, user), key);
    /* Basic authentication carries any bytes. */
    curl_easy_setopt(curl, CURLOPT_USERNAME, options->user);
    curl_easy_setopt(curl, CURLOPT_PASSWORD, options->password);
    return headers;
}

static size_t
take_body(const char *bytes, size_t size G_GNUC_UNUSED, size_t length, void *data)
{
    const Transfer *transfer = data;
    ChRequest *request = transfer->request;
    struct curl_header *header;

    if (request->received == 0) {
        curl_easy_getinfo(transfer->curl, CURLINFO_RESPONSE_CODE, &request->status);
        request->rows->is_broken = request->status != HTTP_OK;
        request->marks_errors = curl_easy_header(transfer->curl, "X-ClickHouse-Exception-Tag", 0,
                                                 CURLH_HEADER, -1, &header) == CURLHE_OK;
    }
    request->received += length;
    request->was_abandoned = !ch_rows_feed(request->rows, bytes, length);
    if (request->rows->result->truncation != NULL)
        request->deadline = MIN(request->deadline, deadline_after(LAST_ROW_SECONDS));
    return request->was_abandoned ? 0 : length;
}

static void
configure(Transfer *transfer, const ChOptions *options)
{
    CURL *curl = transfer->curl;

    curl_easy_setopt(curl, CURLOPT_USERAGENT, "askdb/" ASKDB_VERSION);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_TCP_KEEPALIVE, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT_MS, lround(options->connect_seconds * 1000));
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, transfer->request->reason);
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, transfer->request->sql);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, take_body);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, transfer);
    curl_easy_setopt(curl, CURLOPT_PROXY, options->may_use_proxy ? NULL : "");
    curl_easy_setopt(curl, CURLOPT_SSL_VERIFYPEER, options->skips_verification ? 0L : 1L);
    curl_easy_setopt(curl, CURLOPT_SSL_VERIFYHOST, options->skips_verification ? 0L : 2L);
    curl_easy_setopt(curl, CURLOPT_SSLCERT, options->certificate_file);
    curl_easy_setopt(curl, CURLOPT_SSLKEY, options->key_file);
    if (options->authority_file != NULL) {
        curl_easy_setopt(curl, CURLOPT_CAINFO, options->authority_file);
        curl_easy_setopt(curl, CURLOPT_CAPATH, NULL);
    }
}

static CURLcode
drive(CURLM *multi, ChRequest *request)
{
    int is_running = 1;
    int queued = 0;
    const CURLMsg *message;

    while (curl_multi_perform(multi, &is_running) == CURLM_OK && is_running) {
        if (askdb_cancel_is_requested(request->cancel) ||
            g_get_monotonic_time() >= request->deadline) {
            request->was_abandoned = TRUE;
            break;
        }
        curl_multi_poll(multi, NULL, 0, CANCEL_POLL_MS, NULL);
    }
    message = curl_multi_info_read(multi, &queued);
    return message ? message->data.result : CURLE_ABORTED_BY_CALLBACK;
}

/* Returns whether the statement was sent. Redirects are not followed: libcurl's default. */
static gboolean
exchange(ChConnection *connection, ChRequest *request)
{
    g_autoptr(CURL) curl = curl_easy_init();
    g_autoptr(HeaderList) headers = sign_in(curl, &connection->options);
    g_autoptr(HeaderList) route =
        connection->options.route ? curl_slist_append(NULL, connection->options.route) : NULL;
    g_autofree char *uuid = g_uuid_string_random();
    g_autofree char *url = NULL;
    Transfer transfer = {curl, request};
    long sent = 0;

    request->id = g_strconcat("askdb-", uuid, NULL);
    request->rows = ch_rows_new(request->sql, request->limits);
    url = request_url(connection, request);
    configure(&transfer, &connection->options);
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_CONNECT_TO, route);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_multi_add_handle(connection->multi, curl);
    request->outcome = drive(connection->multi, request);
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &request->status);
    curl_easy_getinfo(curl, CURLINFO_REQUEST_SIZE, &sent);
    curl_multi_remove_handle(connection->multi, curl);
    return sent > 0;
}

/* Returns whether the server answered, but knew no such statement. */
static gboolean
kill_misses(ChConnection *connection, const char *id)
{
    g_autofree char *sql = g_strdup_printf("KILL QUERY WHERE query_id = '%s' ASYNC", id);
    g_auto(ChRequest) kill = {
        .sql = sql, .limits = &CATALOG_LIMITS, .deadline = deadline_after(KILL_SECONDS)};

    exchange(connection, &kill);
    return kill.status == HTTP_OK && kill.rows->result->values->len == 0;
}

void
ch_send(ChConnection *connection, ChRequest *request)
{
    /* Nothing of worth runs before the version is known. */
    if (!exchange(connection, request) || !request->was_abandoned || connection->version == NULL)
        return;
    /* A statement that was only just sent may not be in the process list yet. */
    if (kill_misses(connection, request->id) && request->received == 0) {
        cancel_sleep(NULL, 2 * LAST_ROW_SECONDS, NULL);
        kill_misses(connection, request->id);
    }
}
