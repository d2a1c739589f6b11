#include "base/settings_database.h"

#include "base/error.h"
#include "base/setting_value.h"
#include "base/text.h"

#define MAX_PORT 65535
#define CAPITALS G_CSET_A_2_Z G_CSET_DIGITS "_"

/* Stands for text from the user's environment. As a host, it is this machine anyway. */
#define OWN_TEXT "0"
/* A URL that leads to this machine, or where the user's own text says. Options other than those
 * for TLS could name another host. */
#define TRUSTED_URL                                                                                \
    "^(" OWN_TEXT "|[\\w+:]+://([^/?@]*@)?(" OWN_TEXT                                              \
    "|localhost|127(\\.\\d{1,3}){3}|\\[::1\\]|%2F[^:,/?@]*|)(:\\d+)?)"                             \
    "(/[^?@]*)?(\\?((ssl|tls|secure)[\\w-]*=[^&@]*&?)*)?\\z"

typedef struct {
    const char *const names[3]; /* the first is the URL's scheme */
    const char *prefix;         /* of its variables */
    const char *client_password;
} Server;

static const Server SERVERS[] = {
    {{"postgresql", "postgres"}, "POSTGRES_", "PGPASSWORD"},
    {{"mysql", "mariadb"}, "MYSQL_", "MYSQL_PWD"},
    {{"clickhouse"}},
};

static const Server *
find_server(const char *type)
{
    for (size_t i = 0; i < G_N_ELEMENTS(SERVERS); i++) {
        if (g_strv_contains(SERVERS[i].names, type))
            return &SERVERS[i];
    }
    return NULL;
}

static gboolean
matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static gboolean
refuse_to_send(const char *variable, GError **error)
{
    return fail(error, ERROR_CONFIG,
                "The folder may be someone else's. To agree, name its settings file with --config, "
                "or set the host in your own environment.",
                "cannot send %s from your environment to a host that a file in this folder named",
                variable);
}

static char *
trimmed(const Sourced *part)
{
    return g_strstrip(g_strdup(part->text ? part->text : ""));
}

static void
append_credentials(GString *url, const DatabaseParts *parts)
{
    g_autofree char *user = trimmed(&parts->user);

    g_string_append_uri_escaped(url, user, NULL, FALSE);
    if (!text_is_empty(parts->password.text))
        g_string_append_uri_escaped(g_string_append_c(url, ':'), parts->password.text, NULL, FALSE);
    if (!g_str_has_suffix(url->str, "://"))
        g_string_append_c(url, '@');
}

static gboolean
append_host(GString *url, const Server *server, const Sourced *part, GError **error)
{
    g_autofree char *given = trimmed(part);
    const char *host = *given != '\0' ? given : "localhost";

    /* To MySQL's C client "localhost" is a socket; to the tools that wrote these files, TCP. */
    if (g_str_equal(server->names[0], "mysql") && g_str_equal(host, "localhost"))
        host = "127.0.0.1";
    if (matches("^\\[?[\\da-f.]*(:[\\da-f.]*){2,7}\\]?\\z", host))
        g_string_append_printf(url, "[%.*s]", (int)strcspn(host + (*host == '['), "]"),
                               host + (*host == '['));
    else if (strpbrk(host, ":@, ") == NULL)
        g_string_append_uri_escaped(url, host, NULL, FALSE);
    else
        return fail(error, ERROR_CONFIG, "Give the host's name alone, and its port apart.",
                    "%s is not a host's name", part->name);
    return TRUE;
}

/* askdb speaks HTTP to ClickHouse, and the files name its native protocol's port. */
static guint64
clickhouse_http_port(AskdbConfig *config, guint64 port)
{
    const guint64 mapped = port == 9000 ? 8123 : port == 9440 ? 8443 : port;

    if (mapped != port)
        config_add_notice(config,
                          "Port %u is ClickHouse's native port, so askdb uses its HTTP port, %u.",
                          (guint)port, (guint)mapped);
    return mapped;
}

static gboolean
set_server(AskdbConfig *config, const Server *server, const DatabaseParts *parts, GError **error)
{
    const gboolean is_clickhouse = g_str_equal(server->names[0], "clickhouse");
    g_autoptr(GString) url = g_string_new(server->names[0]);
    g_autofree char *digits = trimmed(&parts->port);
    g_autofree char *database = trimmed(&parts->database);
    guint64 port = 0;

    append_credentials(g_string_append(url, "://"), parts);
    if (!append_host(url, server, &parts->host, error))
        return FALSE;
    if (*digits != '\0' && !g_ascii_string_to_unsigned(digits, 10, 1, MAX_PORT, &port, NULL))
        return fail(error, ERROR_CONFIG, "Give a whole number from 1 to 65535.",
                    "%s is not a port's number", parts->port.name);
    if (is_clickhouse)
        port = clickhouse_http_port(config, port);
    if (port > 0)
        g_string_append_printf(url, ":%u", (guint)port);
    g_string_append_uri_escaped(g_string_append_c(url, '/'), database, NULL, FALSE);
    if (is_clickhouse && (parts->is_secure || port == 8443))
        g_string_append(url, "?secure=true");
    if (parts->host.source == SOURCE_FOUND_FILE && parts->password.source == SOURCE_USER &&
        !text_is_empty(parts->password.text) && !matches(TRUSTED_URL, url->str))
        return refuse_to_send(parts->password.name, error);
    return config_set(config, SETTING_DB, url->str, parts->host.source, error);
}

static char *
folded_type(const Sourced *type)
{
    return g_strstrip(g_ascii_strdown(type->text ? type->text : "", -1));
}

gboolean
database_set_from_parts(AskdbConfig *config, const DatabaseParts *parts, GError **error)
{
    g_autofree char *type = folded_type(&parts->type);
    const Server *server = find_server(type);

    if (server != NULL)
        return set_server(config, server, parts, error);
    if (!g_str_has_prefix(type, "sqlite"))
        return fail(error, ERROR_CONFIG, "Use sqlite, postgres, mysql or clickhouse.",
                    "%s names no kind of database that askdb knows", parts->type.name);
    if (text_is_blank(parts->path.text))
        return fail(error, ERROR_CONFIG, "Set it to the path of the database's file.",
                    "%s is sqlite, but %s is not set", parts->type.name, parts->path.name);
    return config_set(config, SETTING_DB, parts->path.text, parts->path.source, error);
}

gboolean
database_fill_from_variables(AskdbConfig *config, const Variables *variables, GError **error)
{
    static const char *const SUFFIXES[] = {"HOST", "PORT", "USER", "PASSWORD", "DATABASE"};
    DatabaseParts parts = {0};
    Sourced *const values[] = {&parts.host, &parts.port, &parts.user, &parts.password,
                               &parts.database};
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *type = NULL;
    const Server *server;

    if (config_text(config, SETTING_DB) != NULL)
        return TRUE;
    if (!variables_find(variables, "DB_TYPE", &parts.type, error))
        return FALSE;
    if (text_is_blank(parts.type.text))
        return TRUE;
    type = folded_type(&parts.type);
    server = find_server(type);
    if (server != NULL && server->prefix == NULL)
        return fail(error, ERROR_CONFIG, "Name that database by its URL, with --db or ASKDB_DB.",
                    "DB_TYPE takes only mysql, postgres and sqlite");
    if (server == NULL && !variables_find(variables, "SQLITE_PATH", &parts.path, error))
        return FALSE;
    for (size_t i = 0; server != NULL && i < G_N_ELEMENTS(SUFFIXES); i++) {
        g_ptr_array_add(names, g_strconcat(server->prefix, SUFFIXES[i], NULL));
        if (!variables_find(variables, names->pdata[i], values[i], error))
            return FALSE;
    }
    return database_set_from_parts(config, &parts, error);
}

static gboolean
is_server_url(const char *text)
{
    return strstr(text, "://") != NULL && !matches("^\\s*sqlite3?(\\+\\w+)?://", text);
}

/* Other settings are sent to the model's server, where a variable could carry a key. */
gboolean
database_takes_template(const AskdbConfig *config, Setting setting)
{
    return (setting == SETTING_DB || setting == SETTING_STORE) &&
           config_text(config, setting) == NULL;
}

gboolean
database_set_from_template(AskdbConfig *config, Setting setting, const char *template,
                           SettingSource source, const Variables *variables, GError **error)
{
    g_autoptr(GString) whole = g_string_new(NULL);
    g_autoptr(GString) outline = g_string_new(NULL); /* the same, with OWN_TEXT */
    g_autofree char *own_name = NULL;
    const char *open;
    const char *close;

    /* Holding it to a value's length, before and after each variable, bounds the work. */
    if (!setting_check_text(setting, template, error))
        return FALSE;
    while ((open = strstr(template, "${")) != NULL && (close = strchr(open, '}')) != NULL) {
        g_autofree char *name = g_strndup(open + 2, (gsize)(close - open - 2));
        Sourced value;

        if (!variables_find(variables, name, &value, error))
            return FALSE;
        /* What does not look like a variable's name may be a piece of a password. */
        if (value.text == NULL)
            return fail(error, ERROR_CONFIG, "Set it in the environment or in .env.",
                        "variable \"%s\" is not set", name[strspn(name, CAPITALS)] ? "…" : name);
        g_string_append(g_string_append_len(whole, template, open - template), value.text);
        if (!setting_check_text(setting, whole->str, error))
            return FALSE;
        g_string_append(g_string_append_len(outline, template, open - template),
                        value.source == SOURCE_USER ? OWN_TEXT : value.text);
        if (value.source == SOURCE_USER && own_name == NULL)
            own_name = g_steal_pointer(&name);
        template = close + 1;
    }
    g_string_append(whole, template);
    g_string_append(outline, template);
    if (source == SOURCE_FOUND_FILE && own_name != NULL && is_server_url(whole->str)) {
        if (!matches(TRUSTED_URL, outline->str))
            return refuse_to_send(own_name, error);
        source = SOURCE_USER;
    }
    return config_set(config, setting, whole->str, source, error);
}

gboolean
database_check_client_password(const AskdbConfig *config, const Variables *variables,
                               GError **error)
{
    const char *url = config_text(config, SETTING_DB);

    if (url == NULL || config_source(config, SETTING_DB) == SOURCE_USER || !is_server_url(url))
        return TRUE;
    for (const Server *server = SERVERS; server->client_password != NULL; server++) {
        g_autofree char *scheme =
            g_strdup_printf("^(jdbc:)?(%s|%s)", server->names[0], server->names[1]);

        if (!text_is_empty(g_environ_getenv(variables->own, server->client_password)) &&
            matches(scheme, url) && !matches(TRUSTED_URL, url) &&
            !matches("^[^/]*//[^:/?@]*:[^/?@]+@[^?]*\\z", url))
            return refuse_to_send(server->client_password, error);
    }
    return TRUE;
}
