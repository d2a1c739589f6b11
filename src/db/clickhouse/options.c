/* options.c: where and how to reach a ClickHouse server, from its URL. */
#include "base/error.h"
#include "base/text.h"
#include "db/clickhouse/connection.h"
#include "db/conventions.h"
#include "db/url.h"
#include "sql/names.h"

#define DEFAULT_CONNECT_SECONDS 5
#define MAX_CONNECT_SECONDS 600
#define CERTIFICATE_OPTIONS "certificatefile clientcert certfile sslcert"
#define KEY_OPTIONS "privatekeyfile clientcertkey keyfile sslkey"
/* Other drivers' options, about what askdb settles for itself. */
#define PASSED_OVER                                                                                \
    "compress compression decompress readonly sockettimeout sendreceivetimeout readtimeout "       \
    "writetimeout timeout clientname useservertimezone usetimezone"

static void
replace(char **field, const char *value)
{
    g_free(*field);
    *field = g_strdup(value);
}

static gboolean
take_file(char **field, const char *path, GError **error)
{
    replace(field, path);
    return access(path, R_OK) == 0 ||
           fail(error, ERROR_CONFIG, "Check the path in the URL.",
                "cannot read the certificate or key file \"%s\": %s", path, g_strerror(errno));
}

/* The client's names come first, then those of its Python, Go and JDBC drivers. */
static gboolean
take_option(ChOptions *options, const UrlOption *option, const char **scheme, GError **error)
{
    g_autofree char *key = option_key(option->name);
    const char *value = option->value;

    if (list_has("secure ssl", key))
        *scheme = option_is_on(value) ? "https" : "http";
    else if (list_has("protocol interface", key))
        *scheme = g_ascii_strcasecmp(value, "http") == 0 ? "http" : "https";
    else if (list_has("acceptinvalidcertificate skipverify", key))
        options->skips_verification = word_is_one_of(value, strlen(value), "1 TRUE ON YES");
    else if (g_str_equal(key, "verify"))
        options->skips_verification = !option_is_on(value);
    else if (g_str_equal(key, "sslmode") && word_is_one_of(value, strlen(value), "STRICT NONE"))
        options->skips_verification = g_ascii_strcasecmp(value, "none") == 0;
    else if (list_has("caconfig cacert cacerts sslrootcert sslca", key))
        return take_file(&options->authority_file, value, error);
    else if (list_has(CERTIFICATE_OPTIONS, key))
        return take_file(&options->certificate_file, value, error);
    else if (list_has(KEY_OPTIONS, key))
        return take_file(&options->key_file, value, error);
    else if (list_has("connecttimeout dialtimeout", key))
        options->connect_seconds = g_ascii_strtod(value, NULL);
    else if (g_str_equal(key, "database"))
        replace(&options->database, value);
    else if (g_str_equal(key, "username"))
        replace(&options->user, value);
    else if (!list_has(PASSED_OVER, key))
        return fail(error, ERROR_CONFIG,
                    "Leave it out. The options are secure, ca_cert, client_cert, client_cert_key, "
                    "accept-invalid-certificate and connect_timeout; settings belong in the "
                    "account's profile.",
                    "cannot use the option \"%s\" in a ClickHouse URL", option->name);
    return TRUE;
}

static gboolean
check_guest_option(const UrlOption *option, GError **error)
{
    g_autofree char *key = option_key(option->name);

    return !list_has(CERTIFICATE_OPTIONS " " KEY_OPTIONS " database", key) ||
           option_refuse(option, error);
}

static gboolean
is_port(const Url *url, const char *ports)
{
    return url->port != NULL && list_has(ports, url->port);
}

static gboolean
choose_origin(ChOptions *options, const Url *url, const char *scheme, GError **error)
{
    const char *host = url->host ? url->host : "localhost";
    const gboolean has_files = options->authority_file || options->certificate_file;
    const gboolean is_secure =
        scheme ? g_str_equal(scheme, "https") : has_files || is_port(url, "8443 443 9440");
    const char *usual_port = is_secure ? "8443" : "8123";

    if (strchr(host, ',') != NULL)
        return fail(error, ERROR_CONFIG, "Name one of them, or their load balancer.",
                    "cannot connect to several hosts");
    if (strpbrk(host, "/?#@\\ ") != NULL)
        return fail(error, ERROR_CONFIG, "Write clickhouse://user:password@host:port/database.",
                    "cannot read the host in the database URL");
    if (is_port(url, "9000 9440") && !(url->driver && g_str_has_prefix(url->driver, "http")))
        return fail(error, ERROR_CONFIG,
                    "Put that port in the URL. If HTTP is really served on this one, write "
                    "clickhouse+http:// or clickhouse+https://.",
                    "port %s is ClickHouse's native port; askdb needs its HTTP port, usually %s",
                    url->port, usual_port);
    options->origin =
        g_strdup_printf(strchr(host, ':') ? "%s://[%s]:%s" : "%s://%s:%s",
                        is_secure ? "https" : "http", host, url->port ? url->port : usual_port);
    if (url->addresses != NULL)
        options->route =
            g_strdup_printf(strchr(url->addresses, ':') ? "::[%s]:" : "::%s:", url->addresses);
    /* A proxy would read a password that is sent in plain text. */
    options->may_use_proxy = is_secure && url->guest == NULL &&
                             !word_is_one_of(host, strlen(host), "LOCALHOST ::1") &&
                             !g_str_has_prefix(host, "127.");
    return TRUE;
}

static char *
first_of(const Url *url, const char *written, const char *variable, const char *otherwise)
{
    if (written != NULL)
        return g_strdup(written);
    return g_strdup(url->guest || text_is_empty(g_getenv(variable)) ? otherwise
                                                                    : g_getenv(variable));
}

gboolean
ch_options_read(ChOptions *options, const char *text, GError **error)
{
    g_autoptr(Url) url = url_parse(text, error);
    const char *scheme;

    if (url == NULL)
        return FALSE;
    scheme = g_strcmp0(url->driver, "https") == 0 ? "https" : NULL;
    options->user = first_of(url, url->user, "CLICKHOUSE_USER", "default");
    options->password = first_of(url, url->password, "CLICKHOUSE_PASSWORD", "");
    options->database = g_strdup(url->database);
    for (guint i = 0; i < url->options->len; i++) {
        const UrlOption *option = &g_array_index(url->options, UrlOption, i);

        if ((url->guest != NULL && !check_guest_option(option, error)) ||
            !take_option(options, option, &scheme, error))
            return FALSE;
    }
    options->connect_seconds = options->connect_seconds > 0
                                   ? MIN(options->connect_seconds, MAX_CONNECT_SECONDS)
                                   : DEFAULT_CONNECT_SECONDS;
    return choose_origin(options, url, scheme, error);
}

void
ch_options_clear(ChOptions *options)
{
    g_free(options->origin);
    g_free(options->route);
    g_free(options->user);
    g_free(options->password);
    g_free(options->database);
    g_free(options->authority_file);
    g_free(options->certificate_file);
    g_free(options->key_file);
}
