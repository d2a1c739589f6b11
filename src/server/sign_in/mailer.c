#include "server/sign_in/mailer.h"

#include "base/cancel.h"
#include "base/file.h"
#include "llm/http.h"
#include "server/monitor.h"

#include <curl/curl.h>
#include <locale.h>
#include <pthread.h>
#include <stdatomic.h>

#define SUBMISSION_PORT 587
#define TLS_PORT 465
#define MAX_WAITING 1000
#define SEND_SECONDS 20L
#define PARTING_SECONDS 2

typedef struct curl_slist Recipients;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CURL, curl_easy_cleanup)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recipients, curl_slist_free_all)

typedef struct {
    char *address;
    char *text;
} Letter;

struct Mailer {
    const Server *server;
    char *url;
    char *sender;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    GQueue waiting;
    _Atomic gint64 deadline; /* 0 until it is told to stop */
};

static void
log_failure(const Mailer *mailer, const char *address, const char *cause)
{
    g_autofree char *valid = g_utf8_make_valid(cause, -1);

    monitor_log(mailer->server->monitor, "mail_failed",
                json_pack("{ss ss ss}", "to", address, "server", mailer->url, "cause", valid));
}

static int
is_out_of_time(void *data, curl_off_t to_receive G_GNUC_UNUSED, curl_off_t received G_GNUC_UNUSED,
               curl_off_t to_send G_GNUC_UNUSED, curl_off_t sent G_GNUC_UNUSED)
{
    const Mailer *mailer = data;

    return mailer->deadline != 0 && g_get_monotonic_time() > mailer->deadline;
}

static void
set_security(CURL *curl, const Mailer *mailer)
{
    const char *user = config_text(mailer->server->config, SETTING_MAIL_USERNAME);
    const char *password = config_text(mailer->server->config, SETTING_MAIL_PASSWORD);
    const char *authorities = g_getenv("SSL_CERT_FILE");

    if (authorities != NULL)
        curl_easy_setopt(curl, CURLOPT_CAINFO, authorities);
    if (!http_is_loopback(mailer->url))
        curl_easy_setopt(curl, CURLOPT_USE_SSL, (long)(password ? CURLUSESSL_ALL : CURLUSESSL_TRY));
    if (password != NULL) {
        curl_easy_setopt(curl, CURLOPT_USERNAME, user ? user : mailer->sender);
        curl_easy_setopt(curl, CURLOPT_PASSWORD, password);
    }
}

static void
deliver(Mailer *mailer, const Letter *letter)
{
    char cause[CURL_ERROR_SIZE] = "";
    g_autoptr(Recipients) recipients = curl_slist_append(NULL, letter->address);
    g_autoptr(FILE) text = fmemopen(letter->text, strlen(letter->text), "r");
    g_autoptr(CURL) curl = curl_easy_init();
    CURLcode code;

    curl_easy_setopt(curl, CURLOPT_URL, mailer->url);
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "smtp,smtps");
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, SEND_SECONDS);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, cause);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, is_out_of_time);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, mailer);
    curl_easy_setopt(curl, CURLOPT_MAIL_FROM, mailer->sender);
    curl_easy_setopt(curl, CURLOPT_MAIL_RCPT, recipients);
    curl_easy_setopt(curl, CURLOPT_UPLOAD, 1L);
    curl_easy_setopt(curl, CURLOPT_READDATA, text);
    set_security(curl, mailer);
    code = curl_easy_perform(curl);
    if (code != CURLE_OK)
        log_failure(mailer, letter->address, cause[0] ? cause : curl_easy_strerror(code));
}

/* NULL when it is told to stop, and none is left. */
static Letter *
next_letter(Mailer *mailer)
{
    Letter *letter;

    pthread_mutex_lock(&mailer->lock);
    while (g_queue_is_empty(&mailer->waiting) && mailer->deadline == 0)
        pthread_cond_wait(&mailer->changed, &mailer->lock);
    letter = g_queue_pop_head(&mailer->waiting);
    pthread_mutex_unlock(&mailer->lock);
    return letter;
}

static void *
work(void *mailer)
{
    for (Letter *letter = next_letter(mailer); letter != NULL; letter = next_letter(mailer)) {
        if (!is_out_of_time(mailer, 0, 0, 0, 0))
            deliver(mailer, letter);
        g_free(letter->address);
        g_free(letter->text);
        g_free(letter);
    }
    return NULL;
}

static char *
write_letter(const Mailer *mailer, const char *address, const char *code)
{
    g_autofree char *id = g_uuid_string_random();
    char date[sizeof "Mon, 01 Jan 2000 00:00:00 +0000"] = "";
    const time_t now = time(NULL);
    const locale_t english = newlocale(LC_ALL_MASK, "C", NULL);
    struct tm parts;

    (void)strftime_l(date, sizeof date, "%a, %d %b %Y %T +0000", gmtime_r(&now, &parts), english);
    freelocale(english);
    return g_strdup_printf("Date: %s\r\n"
                           "From: askdb <%s>\r\n"
                           "To: <%s>\r\n"
                           "Message-ID: <%s@%s>\r\n"
                           "Subject: Your code for askdb\r\n"
                           "Auto-Submitted: auto-generated\r\n"
                           "\r\n"
                           "%s is your code to sign in at %s\r\n"
                           "\r\n"
                           "It works once, within %d minutes. If you did not ask for it, ignore\r\n"
                           "this message, and give the code to nobody.\r\n",
                           date, mailer->sender, address, id, address_domain(mailer->sender), code,
                           mailer->server->origin, CODE_MINUTES);
}

void
mailer_send_code(Mailer *mailer, const char *address, const char *code)
{
    gboolean has_room;

    pthread_mutex_lock(&mailer->lock);
    has_room = mailer->waiting.length < MAX_WAITING;
    if (has_room) {
        const Letter letter = {g_strdup(address), write_letter(mailer, address, code)};

        g_queue_push_tail(&mailer->waiting, g_memdup2(&letter, sizeof letter));
        pthread_cond_signal(&mailer->changed);
    }
    pthread_mutex_unlock(&mailer->lock);
    if (!has_room)
        log_failure(mailer, address, "too many messages are waiting");
}

static char *
read_url(const AskdbConfig *config, GError **error)
{
    const char *given = config_text(config, SETTING_MAIL_SERVER);
    const char *given_port = config_text(config, SETTING_MAIL_PORT);
    g_autofree char *text = g_strconcat(strstr(given, "://") ? "" : "smtp://", given, NULL);
    g_autoptr(GUri) uri = g_uri_parse(text, G_URI_FLAGS_NONE, NULL);
    const gboolean is_tls = uri != NULL && g_str_equal(g_uri_get_scheme(uri), "smtps");
    guint64 port = is_tls ? TLS_PORT : SUBMISSION_PORT;

    if (uri == NULL || g_uri_get_host(uri)[0] == '\0' || g_uri_get_userinfo(uri) != NULL ||
        !(is_tls || g_str_equal(g_uri_get_scheme(uri), "smtp")) ||
        (given_port && !g_ascii_string_to_unsigned(given_port, 10, 1, G_MAXUINT16, &port, NULL))) {
        fail(error, ERROR_CONFIG, "Write them as in smtp.example.com and 587.",
             "MAIL_SERVER and MAIL_PORT do not name a mail server");
        return NULL;
    }
    if (g_uri_get_port(uri) > 0)
        port = g_uri_get_port(uri);
    return g_uri_join(G_URI_FLAGS_NONE, is_tls || port == TLS_PORT ? "smtps" : "smtp", NULL,
                      g_uri_get_host(uri), (int)port, "", NULL, NULL);
}

/* Also from "Name <address>". */
static char *
read_sender(const AskdbConfig *config, GError **error)
{
    const char *given =
        config_text(config, SETTING_MAIL_FROM) ?: config_text(config, SETTING_MAIL_USERNAME) ?: "";
    const char *start = strchr(given, '<') ? strchr(given, '<') + 1 : given;
    g_autofree char *bare = g_strndup(start, strcspn(start, ">"));
    char *sender = address_read(bare);

    if (sender == NULL)
        fail(error, ERROR_CONFIG, "Set it as in askdb@example.com.", "MAIL_FROM is not an address");
    return sender;
}

Mailer *
mailer_new(const Server *server, GError **error)
{
    const AskdbConfig *config = server->config;
    g_autofree char *url = read_url(config, error);
    g_autofree char *sender = url ? read_sender(config, error) : NULL;
    g_autofree Mailer *mailer = g_new(Mailer, 1);

    if (sender == NULL ||
        !key_check_destination(config, SETTING_MAIL_PASSWORD, SETTING_MAIL_SERVER, error))
        return NULL;
    curl_global_init(CURL_GLOBAL_DEFAULT);
    *mailer = (Mailer){server, url, sender, .lock = PTHREAD_MUTEX_INITIALIZER,
                       .changed = PTHREAD_COND_INITIALIZER};
    if (pthread_create(&mailer->thread, NULL, work, mailer) != 0) {
        fail(error, ERROR_FAILED, "Raise the limit on processes.", "could not start a thread");
        return NULL;
    }
    url = sender = NULL;
    return g_steal_pointer(&mailer);
}

void
mailer_free(Mailer *mailer)
{
    pthread_mutex_lock(&mailer->lock);
    mailer->deadline = deadline_after(PARTING_SECONDS);
    pthread_cond_signal(&mailer->changed);
    pthread_mutex_unlock(&mailer->lock);
    pthread_join(mailer->thread, NULL);
    g_free(mailer->url);
    g_free(mailer->sender);
    g_free(mailer);
}
