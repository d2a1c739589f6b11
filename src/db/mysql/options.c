#include "db/mysql/options.h"

#include "base/error.h"
#include "base/text.h"
#include "db/conventions.h"
#include "db/url.h"
#include "sql/names.h"

#include <mysql.h>

#define DEFAULT_CONNECT_SECONDS 5
#define MAX_CONNECT_SECONDS 600
#define MAX_PORT 65535

/* As option_key() writes them. */
#define TAKEN                                                                                      \
    "host port socket protocol database connecttimeout ssl sslmode sslverifyservercert "           \
    "sslverifycert sslca sslcapath sslcert sslkey sslcrl sslcrlpath sslcipher tlsversion "         \
    "serverpublickeypath enablecleartextplugin requiressl"
#define NOT_FOR_GUESTS                                                                             \
    "host port socket protocol database sslcapath sslcert sslkey sslcrl sslcrlpath "               \
    "serverpublickeypath"
/* Other drivers' options, about what askdb settles for itself. */
#define PASSED_OVER                                                                                \
    "charset defaultcharacterset characterencoding charactersetresults useunicode collation "      \
    "connectioncollation servertimezone connectiontimezone timezone loc parsetime usetimezone "    \
    "uselegacydatetimecode usejdbccomplianttimezoneshift zerodatetimebehavior tinyint1isbit "      \
    "autoreconnect reconnect failoverreadonly maxreconnects allowpublickeyretrieval autocommit "   \
    "getserverpublickey allowmultiqueries multistatements allowloadlocalinfile localinfile "       \
    "rewritebatchedstatements cacheprepstmts prepstmtcachesize prepstmtcachesqllimit "             \
    "useserverprepstmts usecursorfetch defaultfetchsize usecompression compress sockettimeout "    \
    "readtimeout writetimeout timeout tcpkeepalive createdatabaseifnotexist maxallowedpacket "     \
    "nullcatalogmeanscurrent permitmysqlscheme connectionlimit pool pooltimeout"

static const char *const SYNONYMS[][2] = {
    {"unixsocket", "socket"},
    {"localsocket", "socket"},
    {"socketpath", "socket"},
    {"usessl", "ssl"},
    {"tls", "ssl"},
    {"verifyservercertificate", "sslverifyservercert"},
    {"sslverifyidentity", "sslverifyservercert"},
    {"sslcheckhostname", "sslverifyservercert"},
    {"serversslcert", "sslca"},
    {"enabledtlsprotocols", "tlsversion"},
    {"tlsversions", "tlsversion"},
    {"allowcleartextpasswords", "enablecleartextplugin"},
};

static const char *const VARIABLES[][2] = {
    {"MYSQL_HOST", "host"},
    {"MYSQL_TCP_PORT", "port"},
    {"MYSQL_UNIX_PORT", "socket"},
    {"MYSQL_PWD", "password"},
};

/* MySQL's names, then those of MariaDB's JDBC driver. */
static const char *const TLS_MODES[] = {
    [TLS_DISABLED] = "disabled disable",
    [TLS_PREFERRED] = "preferred prefer",
    [TLS_REQUIRED] = "required require trust",
    [TLS_VERIFY_CA] = "verifyca",
    [TLS_VERIFY_IDENTITY] = "verifyidentity verifyfull",
};

const char *
my_option(const MyOptions *options, const char *key)
{
    const char *value = g_hash_table_lookup(options->values, key);

    return text_is_empty(value) ? NULL : value;
}

static void
set(GHashTable *values, const char *key, const char *value)
{
    if (value != NULL)
        g_hash_table_insert(values, g_strdup(key), g_strdup(value));
}

static gboolean
take_url_option(GHashTable *values, const UrlOption *option, gboolean is_guest, GError **error)
{
    g_autofree char *written = option_key(option->name);
    const char *key = written;

    for (size_t i = 0; i < G_N_ELEMENTS(SYNONYMS); i++) {
        if (g_str_equal(written, SYNONYMS[i][0]))
            key = SYNONYMS[i][1];
    }
    if (is_guest && list_has(NOT_FOR_GUESTS, key))
        return option_refuse(option, error);
    if (g_str_equal(option->name, "connectTimeout")) /* JDBC's, in milliseconds */
        g_hash_table_insert(values, g_strdup(key), g_strconcat(option->value, "e-3", NULL));
    else if (list_has(TAKEN, key))
        set(values, key, option->value);
    else if (!list_has(PASSED_OVER, key))
        return fail(error, ERROR_CONFIG,
                    "Leave it out. The usual options are socket, connect-timeout, ssl-mode, "
                    "ssl-ca, ssl-cert and ssl-key; certificates are PEM files.",
                    "cannot use the option \"%s\" in a MySQL URL", option->name);
    return TRUE;
}

static gboolean
take_url(GHashTable *values, const Url *url, GError **error)
{
    for (guint i = 0; i < url->options->len; i++) {
        if (!take_url_option(values, &g_array_index(url->options, UrlOption, i), url->guest != NULL,
                             error))
            return FALSE;
    }
    set(values, "user", url->user);
    set(values, "password", url->password);
    set(values, url->host && *url->host == '/' ? "socket" : "host", url->host);
    set(values, "port", url->port);
    set(values, "database", url->database);
    return TRUE;
}

/* As in the client, localhost means the socket. But a port in the URL means TCP, and so does a
 * socket that is not there, as when the server is in a container. */
static gboolean
uses_socket(const MyOptions *options, GHashTable *from_url)
{
    const char *protocol = my_option(options, "protocol");
    const char *host = my_option(options, "host");

    if (g_hash_table_contains(from_url, "socket"))
        return TRUE;
    if (options->address != NULL || g_hash_table_contains(from_url, "port") ||
        (host != NULL && !g_str_equal(host, "localhost")) ||
        (protocol != NULL && g_ascii_strcasecmp(protocol, "tcp") == 0))
        return FALSE;
    return g_file_test(options->socket, G_FILE_TEST_EXISTS) ||
           (host == NULL && my_option(options, "port") == NULL);
}

static gboolean
choose_place(MyOptions *options, GHashTable *from_url, GError **error)
{
    const char *host = my_option(options, "host");
    const char *port = my_option(options, "port");
    const char *socket = my_option(options, "socket");
    guint64 number = MARIADB_PORT;

    if (host != NULL && strchr(host, ',') != NULL)
        return fail(error, ERROR_CONFIG, "Name one of them, such as a replica.",
                    "cannot connect to several hosts");
    if (port != NULL && !g_ascii_string_to_unsigned(port, 10, 1, MAX_PORT, &number, NULL))
        return fail(error, ERROR_CONFIG, "Check the URL, ~/.my.cnf and MYSQL_TCP_PORT.",
                    "the port is not a number from 1 to %d", MAX_PORT);
    options->port = (unsigned)number;
    options->socket = socket ? socket : MARIADB_UNIX_ADDR;
    if (uses_socket(options, from_url)) {
        options->place = g_strdup(options->socket);
        return TRUE;
    }
    options->socket = NULL;
    options->host = host ? host : "localhost";
    options->place = g_strdup_printf(strchr(options->host, ':') ? "[%s]:%u" : "%s:%u",
                                     options->host, options->port);
    return TRUE;
}

/* The strictest that any option in @values asks for; @mode is left alone if none speaks. */
static gboolean
read_tls_mode(GHashTable *values, gboolean has_authority, TlsMode *mode, GError **error)
{
    const char *named = g_hash_table_lookup(values, "sslmode");
    const char *ssl = g_hash_table_lookup(values, "ssl");
    g_autofree char *key = named ? option_key(named) : NULL;

    if (key != NULL) {
        for (*mode = TLS_DISABLED; !list_has(TLS_MODES[*mode], key); (*mode)++) {
            if (*mode == TLS_VERIFY_IDENTITY)
                return fail(error, ERROR_CONFIG,
                            "Use DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY.",
                            "cannot use this value of ssl-mode");
        }
    } else if (ssl != NULL && !option_is_on(ssl)) {
        *mode = TLS_DISABLED;
    } else if (g_hash_table_contains(values, "sslca") ||
               g_hash_table_contains(values, "sslcapath")) {
        *mode = MAX(*mode, TLS_VERIFY_CA);
    } else if (ssl != NULL || g_hash_table_contains(values, "sslcert")) {
        *mode = MAX(*mode, TLS_REQUIRED);
    }
    if (option_is_on(g_hash_table_lookup(values, "requiressl")))
        *mode = MAX(*mode, TLS_REQUIRED);
    if (option_is_on(g_hash_table_lookup(values, "sslverifycert")))
        *mode = MAX(*mode, has_authority ? TLS_VERIFY_CA : TLS_VERIFY_IDENTITY);
    if (option_is_on(g_hash_table_lookup(values, "sslverifyservercert")))
        *mode = TLS_VERIFY_IDENTITY;
    return TRUE;
}

static gboolean
choose_tls(MyOptions *options, GHashTable *from_files, GHashTable *from_url, GError **error)
{
    const gboolean has_authority = my_option(options, "sslca") || my_option(options, "sslcapath");

    options->tls = options->socket ? TLS_DISABLED : TLS_PREFERRED;
    if (!read_tls_mode(from_files, has_authority, &options->tls, error) ||
        !read_tls_mode(from_url, has_authority, &options->tls, error))
        return FALSE;
    return options->tls != TLS_VERIFY_CA || has_authority ||
           fail(error, ERROR_CONFIG,
                "Add ssl-ca=FILE, or use VERIFY_IDENTITY for the system's authorities.",
                "cannot check the server's certificate: ssl-mode=VERIFY_CA names no authority");
}

static GHashTable *
new_values(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

static void
copy_value(void *key, void *value, void *values)
{
    set(values, key, value);
}

MyOptions *
my_options_read(const char *text, GError **error)
{
    g_autoptr(Url) url = url_parse(text, error);
    g_autoptr(GHashTable) from_url = new_values();
    g_autoptr(GHashTable) from_files = new_values();
    g_autoptr(MyOptions) options = g_new0(MyOptions, 1);
    const char *timeout;
    double seconds;

    options->values = new_values();
    if (url == NULL || !take_url(from_url, url, error))
        return NULL;
    options->address = g_strdup(url->addresses);
    options->is_guest = url->guest != NULL;
    if (!options->is_guest) {
        for (size_t i = 0; i < G_N_ELEMENTS(VARIABLES); i++)
            set(options->values, VARIABLES[i][1], g_getenv(VARIABLES[i][0]));
        my_read_option_files(from_files);
    }
    g_hash_table_foreach(from_files, copy_value, options->values);
    g_hash_table_foreach(from_url, copy_value, options->values);
    if (!choose_place(options, from_url, error) ||
        !choose_tls(options, from_files, from_url, error))
        return NULL;
    timeout = my_option(options, "connecttimeout");
    seconds = timeout ? g_ascii_strtod(timeout, NULL) : 0;
    options->connect_seconds =
        seconds > 0 ? MIN(seconds, MAX_CONNECT_SECONDS) : DEFAULT_CONNECT_SECONDS;
    return g_steal_pointer(&options);
}

void
my_options_free(MyOptions *options)
{
    g_hash_table_unref(options->values);
    g_free(options->address);
    g_free(options->place);
    g_free(options);
}
