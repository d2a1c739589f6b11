#include "server/state/redis_link.h"

#include "base/cancel.h"
#include "base/error.h"

#include <curl/curl.h>
#include <fcntl.h>
#include <poll.h>

#define DEFAULT_PORT 6379
#define BLOCK_BYTES 16384

struct RedisLink {
    const RedisPlace *place;
    CURL *curl;
    curl_socket_t socket;
    redisReader *reader;
    gboolean has_failed;
    char cause[CURL_ERROR_SIZE];
};

static void
fail_lost(RedisLink *link, CURLcode code, GError **error)
{
    const char *cause = code == CURLE_OPERATION_TIMEDOUT ? "no answer in time"
                        : code == CURLE_GOT_NOTHING      ? "it closed the connection"
                        : link->cause[0] != '\0'         ? link->cause
                                                         : curl_easy_strerror(code);

    link->has_failed = TRUE;
    fail(error, ERROR_CONNECTION,
         code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE
             ? "Check the host in REDIS_URL, or name its authority's file with ?ssl_ca_certs=."
             : "Check that the server of REDIS_URL is running, and whether it takes TLS "
               "(rediss://). Then try again.",
         "could not reach Redis: %s", cause);
}

static void
set_tls(CURL *curl, const RedisPlace *place)
{
    const char *authorities = place->authorities ?: g_getenv("SSL_CERT_FILE");

    curl_easy_setopt(curl, CURLOPT_SSL_ENABLE_ALPN, 0L);
    curl_easy_setopt(curl, CURLOPT_SSL_VERIFYPEER, place->skips_verifying ? 0L : 1L);
    curl_easy_setopt(curl, CURLOPT_SSL_VERIFYHOST, place->skips_verifying ? 0L : 2L);
    curl_easy_setopt(curl, CURLOPT_SSLCERT, place->certificate);
    curl_easy_setopt(curl, CURLOPT_SSLKEY, place->key);
    if (authorities != NULL)
        curl_easy_setopt(curl, CURLOPT_CAINFO, authorities);
    if (place->authorities != NULL)
        curl_easy_setopt(curl, CURLOPT_CAPATH, NULL);
}

/* libcurl stops once it has connected, so the scheme only says whether there is TLS. */
RedisLink *
redis_link_open(const RedisPlace *place, GError **error)
{
    const char *port = place->url->port;
    g_autofree char *address =
        g_uri_join(0, place->is_tls ? "https" : "http", NULL, place->url->host ?: "localhost",
                   port ? (int)g_ascii_strtoll(port, NULL, 10) : DEFAULT_PORT, "", NULL, NULL);
    g_autoptr(RedisLink) link = g_new(RedisLink, 1);
    CURL *curl = curl_easy_init();
    CURLcode code;

    *link = (RedisLink){place, curl, CURL_SOCKET_BAD, redisReaderCreate()};
    curl_easy_setopt(curl, CURLOPT_URL, address);
    curl_easy_setopt(curl, CURLOPT_UNIX_SOCKET_PATH, place->socket_path);
    curl_easy_setopt(curl, CURLOPT_CONNECT_ONLY, 1L);
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_TCP_KEEPALIVE, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT_MS, (long)(place->patience * 1000));
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, link->cause);
    if (place->is_tls)
        set_tls(curl, place);
    code = curl_easy_perform(curl) ?: curl_easy_getinfo(curl, CURLINFO_ACTIVESOCKET, &link->socket);
    if (code != CURLE_OK) {
        fail_lost(link, code, error);
        return NULL;
    }
    fcntl(link->socket, F_SETFD, FD_CLOEXEC);
    return g_steal_pointer(&link);
}

void
redis_link_close(RedisLink *link)
{
    curl_easy_cleanup(link->curl);
    redisReaderFree(link->reader);
    g_free(link);
}

static CURLcode
await(const RedisLink *link, short event, gint64 deadline)
{
    const gint64 left = (deadline - g_get_monotonic_time()) / G_TIME_SPAN_MILLISECOND;

    return left < 0 || poll(&(struct pollfd){link->socket, event}, 1, (int)left + 1) == 0
               ? CURLE_OPERATION_TIMEDOUT
               : CURLE_OK;
}

static CURLcode
send_command(const RedisLink *link, const char *const *words, gint64 deadline)
{
    char *command = NULL;
    const int length = redisFormatCommandArgv(&command, (int)g_strv_length((char **)words),
                                              (const char **)words, NULL);
    CURLcode code = length < 0 ? CURLE_OUT_OF_MEMORY : CURLE_OK;

    for (size_t done = 0; code == CURLE_OK && done < (size_t)length;) {
        size_t sent = 0;

        code = curl_easy_send(link->curl, command + done, (size_t)length - done, &sent);
        done += sent;
        if (code == CURLE_AGAIN)
            code = await(link, POLLOUT, deadline);
    }
    redisFreeCommand(command);
    return code;
}

/* It reads before it waits, since TLS may hold bytes that the socket no longer shows. */
static CURLcode
receive_reply(const RedisLink *link, gint64 deadline, void **reply)
{
    char block[BLOCK_BYTES];
    CURLcode code = CURLE_OK;

    while (code == CURLE_OK && *reply == NULL) {
        size_t size = 0;

        code = curl_easy_recv(link->curl, block, sizeof block, &size);
        if (code == CURLE_AGAIN)
            code = await(link, POLLIN, deadline);
        else if (code == CURLE_OK && size == 0)
            code = CURLE_GOT_NOTHING;
        else if (code == CURLE_OK && (redisReaderFeed(link->reader, block, size) != REDIS_OK ||
                                      redisReaderGetReply(link->reader, reply) != REDIS_OK))
            code = CURLE_WEIRD_SERVER_REPLY;
    }
    return code;
}

redisReply *
redis_link_exchange(RedisLink *link, const char *const *words, GError **error)
{
    const gint64 deadline = deadline_after(link->place->patience);
    void *reply = NULL;
    const CURLcode code =
        send_command(link, words, deadline) ?: receive_reply(link, deadline, &reply);

    if (reply == NULL)
        fail_lost(link, code, error);
    else
        link->has_failed = ((const redisReply *)reply)->type == REDIS_REPLY_ERROR;
    return reply;
}

/* A server speaks to an idle client only to say goodbye. */
gboolean
redis_link_is_usable(RedisLink *link)
{
    char byte;
    size_t size;

    return !link->has_failed && curl_easy_recv(link->curl, &byte, 1, &size) == CURLE_AGAIN;
}
