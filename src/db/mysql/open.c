/* open.c: connect to a MySQL or MariaDB server, and learn what each session must restore. */
#include "base/error.h"
#include "db/conventions.h"
#include "db/databases.h"
#include "db/mysql/connection.h"
#include "sql/names.h"

#include <fcntl.h>
#include <math.h>
#include <netdb.h>
#include <pthread.h>

#define KILL_SECONDS 2
#define SERVER_SQL "CONCAT_WS(' ', @@hostname, @@port, @@server_id)"
#define FACTS_SQL(limit)                                                                           \
    "SELECT " SERVER_SQL ", DATABASE(), @@sql_mode, @@time_zone, " limit " LIMIT 1"
/* Modes that change how text is read, or that stand for a set which holds such a mode. */
#define FOREIGN_MODES                                                                              \
    "ANSI ANSI_QUOTES NO_BACKSLASH_ESCAPES DB2 MAXDB MSSQL MYSQL323 MYSQL40 ORACLE POSTGRESQL"
/* Not mysql_clear_password, with which any server could ask for the password as it is. */
#define AUTHENTICATIONS                                                                            \
    "mysql_native_password,caching_sha2_password,sha256_password,client_ed25519,parsec"

static const struct {
    const char *key;
    enum mysql_option option;
    TlsMode least; /* the library turns TLS, or its checks, on for any of these */
    gboolean is_file;
} TEXT_OPTIONS[] = {
    {"sslca", MYSQL_OPT_SSL_CA, TLS_PREFERRED, TRUE},
    {"sslcapath", MYSQL_OPT_SSL_CAPATH, TLS_PREFERRED, TRUE},
    {"sslcrl", MYSQL_OPT_SSL_CRL, TLS_PREFERRED, TRUE},
    {"sslcrlpath", MYSQL_OPT_SSL_CRLPATH, TLS_PREFERRED, TRUE},
    {"sslcert", MYSQL_OPT_SSL_CERT, TLS_PREFERRED, TRUE},
    {"sslkey", MYSQL_OPT_SSL_KEY, TLS_PREFERRED, TRUE},
    {"sslcipher", MYSQL_OPT_SSL_CIPHER, TLS_PREFERRED, FALSE},
    {"tlsversion", MARIADB_OPT_TLS_VERSION, TLS_PREFERRED, FALSE},
    {"serverpublickeypath", MYSQL_SERVER_PUBLIC_KEY, TLS_DISABLED, TRUE},
};

static void
start_library(void)
{
    mysql_library_init(0, NULL, NULL);
}

/* The library has one host, both to connect to and to find on the certificate. It is done with the
 * first use before it waits for the greeting, and copies it for the second only after. So an
 * address is overwritten by its name at that wait. Were it copied sooner, the check would fail. */
static _Thread_local struct {
    char host[NI_MAXHOST];
    const char *name;
} dialled;

static int
name_host_and_wait(my_socket socket, my_bool is_read, int timeout)
{
    if (dialled.name != NULL)
        g_strlcpy(dialled.host, g_steal_pointer(&dialled.name), sizeof dialled.host);
    return my_wait(socket, is_read, timeout);
}

static gboolean
sign_in(MYSQL *mysql, const MyOptions *options, const char *database)
{
    const char *password = my_option(options, "password");
    const MYSQL *connected;

    if (options->address != NULL) {
        g_strlcpy(dialled.host, options->address, sizeof dialled.host);
        dialled.name = options->host;
    }
    /* For NULL, the library would read MYSQL_PWD. */
    connected = mysql_real_connect(mysql, options->address ? dialled.host : options->host,
                                   my_option(options, "user"), password ? password : "", database,
                                   options->port, options->socket, 0);
    dialled.name = NULL;
    return connected != NULL;
}

/* NULL for any. A guest never signs in with this process's Kerberos tickets. */
static const char *
authentications(const MyOptions *options)
{
    if (option_is_on(my_option(options, "enablecleartextplugin")))
        return options->is_guest ? AUTHENTICATIONS ",mysql_clear_password" : NULL;
    return options->is_guest ? AUTHENTICATIONS : AUTHENTICATIONS ",auth_gssapi_client";
}

static gboolean
configure(MYSQL *mysql, const MyOptions *options, GError **error)
{
    const unsigned protocol = options->socket ? MYSQL_PROTOCOL_SOCKET : MYSQL_PROTOCOL_TCP;
    const unsigned seconds = (unsigned)ceil(options->connect_seconds);

    mysql_optionsv(mysql, MARIADB_OPT_IO_WAIT, name_host_and_wait);
    mysql_optionsv(mysql, MYSQL_OPT_CONNECT_TIMEOUT, &seconds);
    mysql_optionsv(mysql, MYSQL_OPT_PROTOCOL, &protocol);
    mysql_optionsv(mysql, MYSQL_OPT_LOCAL_INFILE, &(unsigned){0});
    mysql_optionsv(mysql, MYSQL_SET_CHARSET_NAME, "utf8mb4");
    mysql_optionsv(mysql, MYSQL_OPT_CONNECT_ATTR_ADD, "program_name", "askdb");
    mysql_optionsv(mysql, MYSQL_OPT_SSL_ENFORCE, &(my_bool){options->tls >= TLS_PREFERRED ? 1 : 0});
    mysql_optionsv(mysql, MYSQL_OPT_SSL_VERIFY_SERVER_CERT,
                   &(my_bool){options->tls == TLS_VERIFY_IDENTITY ? 1 : 0});
    /* The library signs in over plain text unless it has a name or a fingerprint to verify. An
     * empty fingerprint is one that it asks TLS for, and then does not compare. */
    if (options->tls >= TLS_REQUIRED)
        mysql_optionsv(mysql, MARIADB_OPT_TLS_PEER_FP, "");
    if (authentications(options) != NULL)
        mysql_optionsv(mysql, MARIADB_OPT_RESTRICTED_AUTH, authentications(options));
    for (size_t i = 0; i < G_N_ELEMENTS(TEXT_OPTIONS); i++) {
        const char *value = my_option(options, TEXT_OPTIONS[i].key);

        if (value == NULL || options->tls < TEXT_OPTIONS[i].least)
            continue;
        if (TEXT_OPTIONS[i].is_file && access(value, R_OK) != 0)
            return fail(error, ERROR_CONFIG, "Check the path in the URL or in ~/.my.cnf.",
                        "cannot read the certificate or key file \"%s\": %s", value,
                        g_strerror(errno));
        mysql_optionsv(mysql, TEXT_OPTIONS[i].option, value);
    }
    return TRUE;
}

static gboolean
connect_to(MyConnection *connection, const char *database, GError **error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const MyOptions *options = connection->options;
    my_socket socket;

    pthread_once(&once, start_library);
    connection->mysql = mysql_init(NULL);
    if (!configure(connection->mysql, options, error))
        return FALSE;
    if (!sign_in(connection->mysql, options, database))
        return my_fail_to_connect(connection, error);
    /* In case another version of the library reads that fingerprint differently. */
    if (options->tls >= TLS_REQUIRED && mysql_get_ssl_cipher(connection->mysql) == NULL)
        return my_fail_without_tls(options, error);
    /* On a blocking socket, TLS would wait by itself and not through my_wait(). */
    socket = mysql_get_socket(connection->mysql);
    fcntl(socket, F_SETFL, fcntl(socket, F_GETFL) | O_NONBLOCK);
    fcntl(socket, F_SETFD, FD_CLOEXEC);
    return TRUE;
}

static char *
without_foreign_modes(const char *sql_mode)
{
    g_auto(GStrv) modes = g_strsplit(sql_mode, ",", -1);
    GString *kept = g_string_new(NULL);

    for (char **mode = modes; *mode != NULL; mode++) {
        if (!list_has(FOREIGN_MODES, *mode))
            g_string_append_printf(kept, "%s%s", kept->len > 0 ? "," : "", *mode);
    }
    return g_string_free(kept, FALSE);
}

/* Clearing a session also clears what init_connect and init-command did, so the settings that
 * change an answer are noted. */
static gboolean
learn_session(MyConnection *connection, GError **error)
{
    const char *command = my_option(connection->options, "initcommand");
    g_autoptr(AskdbQuery) facts = NULL;

    connection->is_mariadb = mariadb_connection(connection->mysql) != 0;
    connection->version = mysql_get_server_version(connection->mysql);
    if (command != NULL && !(my_execute(connection, "SET SESSION TRANSACTION READ ONLY", error) &&
                             my_execute(connection, command, error))) {
        g_prefix_error(error, "could not run the init-command of ~/.my.cnf: ");
        return FALSE;
    }
    if (!my_execute(connection, "SET NAMES utf8mb4", error))
        return FALSE;
    facts = my_read(connection,
                    connection->is_mariadb ? FACTS_SQL("@@max_statement_time")
                                           : FACTS_SQL("@@max_execution_time / 1000"),
                    error);
    if (facts == NULL)
        return FALSE;
    connection->server = g_strdup(cell_text(facts, 0, 0));
    connection->database = schema_text(cell_text(facts, 0, 1));
    connection->sql_mode = without_foreign_modes(cell_text(facts, 0, 2));
    connection->time_zone = g_strdup(cell_text(facts, 0, 3));
    connection->own_seconds = g_ascii_strtod(cell_text(facts, 0, 4), NULL);
    my_end(connection);
    return TRUE;
}

Connection *
my_open(const char *url, const AskdbCancel *cancel, GError **error)
{
    MyOptions *options = my_options_read(url, error);
    MyConnection *connection;

    if (options == NULL)
        return NULL;
    connection = g_new0(MyConnection, 1);
    connection->options = options;
    my_watch(connection, options->connect_seconds, cancel);
    if (connect_to(connection, my_option(options, "database"), error) &&
        learn_session(connection, error))
        return connection;
    my_close(connection);
    return NULL;
}

/* If this fails, the server's own time limit still ends the statement. */
void
my_kill(const MyConnection *connection)
{
    MyConnection killer = {.options = connection->options};
    g_autofree char *kill =
        g_strdup_printf("KILL CONNECTION %lu", mysql_thread_id(connection->mysql));
    g_autoptr(AskdbQuery) server = NULL;

    my_watch(&killer, KILL_SECONDS, NULL);
    if (connect_to(&killer, NULL, NULL))
        server = my_read(&killer, "SELECT " SERVER_SQL " LIMIT 1", NULL);
    /* Behind a load balancer, that number could be a stranger's on another server. */
    if (server != NULL && g_strcmp0(cell_text(server, 0, 0), connection->server) == 0)
        my_execute(&killer, kill, NULL);
    my_hang_up(&killer);
}

void
my_close(Connection *handle)
{
    MyConnection *connection = handle;

    my_hang_up(connection);
    my_options_free(connection->options);
    g_free(connection->server);
    g_free(connection->database);
    g_free(connection->sql_mode);
    g_free(connection->time_zone);
    g_free(connection);
}
