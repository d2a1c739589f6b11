/* options.c: from a URL to libpq's keywords. What the URL leaves out, libpq takes from its
 * PG* variables, service files and password file, unless the URL is a guest's. */
#include "base/error.h"
#include "base/text.h"
#include "db/postgres/connection.h"
#include "sql/names.h"

/* Of libpq's options, those that name no place, file or credential. The server has judged
 * sslrootcert. */
#define GUEST_OPTIONS                                                                              \
    "sslmode sslrootcert sslsni sslnegotiation ssl_min_protocol_version ssl_max_protocol_version " \
    "channel_binding gssencmode connect_timeout tcp_user_timeout keepalives keepalives_idle "      \
    "keepalives_interval keepalives_count application_name client_encoding options "               \
    "target_session_attrs load_balance_hosts"
/* libpq passes over an empty value, except in a connection string. */
#define GUEST_BLANKS "password='' dbname='' options='' sslcrldir='' connect_timeout=''"
#define NO_FILE "/dev/null/none"

/* How other drivers spell libpq's options. A row with a value applies to that value alone. */
static const struct {
    const char *name;
    const char *value;
    const char *keyword;
    const char *becomes;
} SPELLINGS[] = {
    {"ssl", "true", "sslmode", "require"},
    {"ssl", "1", "sslmode", "require"},
    {"ssl", "false", "sslmode", "disable"},
    {"ssl", "0", "sslmode", "disable"},
    {"ssl", NULL, "sslmode", NULL},
    {"ApplicationName", NULL, "application_name", NULL},
    {"connectTimeout", NULL, "connect_timeout", NULL},
    {"loginTimeout", NULL, "connect_timeout", NULL},
    {"channelBinding", NULL, "channel_binding", NULL},
    {"targetServerType", "master", "target_session_attrs", "primary"},
    {"targetServerType", "secondary", "target_session_attrs", "standby"},
    {"targetServerType", "preferSecondary", "target_session_attrs", "prefer-standby"},
    {"targetServerType", NULL, "target_session_attrs", NULL},
};
static const char *const SEARCH_PATHS[] = {"currentschema", "schema", "search_path", NULL};
/* These tune another driver or its pool, or ask for what askdb does anyway. */
static const char *const IGNORED[] = {"assumeminserverversion",
                                      "binarytransfer",
                                      "charset",
                                      "characterencoding",
                                      "connection_limit",
                                      "defaultrowfetchsize",
                                      "pgbouncer",
                                      "pool_timeout",
                                      "preferquerymode",
                                      "preparethreshold",
                                      "readonly",
                                      "rewritebatchedinserts",
                                      "sockettimeout",
                                      "stringtype",
                                      "tcpkeepalive",
                                      "useunicode",
                                      NULL};

/* In place of defaults that would use this process's own files or Kerberos tickets. Before
 * require_auth, which came with libpq 16, GSSAPI can only be made to ask for a ticket in vain. */
static const char *const GUEST_DEFAULTS[][2] = {
    {"passfile", NO_FILE},
    {"sslcert", NO_FILE},
    {"sslkey", NO_FILE},
    {"sslrootcert", NO_FILE},
    {"sslcrl", NO_FILE},
    {"gssencmode", "disable"},
    {"krbsrvname", "askdb-sends-no-ticket"},
    {"require_auth", "!gss,!sspi"},
    {"application_name", "askdb"},
};

typedef struct {
    GPtrArray *keywords;
    GPtrArray *values;
    gboolean is_guest;
} Parameters;

static void
add(const Parameters *parameters, const char *keyword, const char *value)
{
    if (value != NULL) {
        g_ptr_array_add(parameters->keywords, g_strdup(keyword));
        g_ptr_array_add(parameters->values, g_strdup(value));
    }
}

/* libpq looks at its variables, and at the service that they name, only for what has no value. */
static void
add_guest_defaults(const Parameters *parameters)
{
    g_autoptr(PQconninfoOption) known = PQconninfoParse("", NULL);

    add(parameters, "dbname", GUEST_BLANKS);
    for (const PQconninfoOption *entry = known; entry->keyword != NULL; entry++) {
        const char *value = entry->compiled;

        for (size_t i = 0; i < G_N_ELEMENTS(GUEST_DEFAULTS); i++) {
            if (g_str_equal(entry->keyword, GUEST_DEFAULTS[i][0]))
                value = GUEST_DEFAULTS[i][1];
        }
        add(parameters, entry->keyword, value);
    }
}

static gboolean
add_respelled(const Parameters *parameters, const UrlOption *option)
{
    for (size_t i = 0; i < G_N_ELEMENTS(SPELLINGS); i++) {
        if (g_ascii_strcasecmp(SPELLINGS[i].name, option->name) == 0 &&
            (!SPELLINGS[i].value || g_ascii_strcasecmp(SPELLINGS[i].value, option->value) == 0)) {
            add(parameters, SPELLINGS[i].keyword,
                SPELLINGS[i].becomes ? SPELLINGS[i].becomes : option->value);
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean
add_native(const Parameters *parameters, const char *name, const UrlOption *option, GError **error)
{
    g_autoptr(PQconninfoOption) known = PQconninfoParse("", NULL);
    g_autoptr(GPtrArray) keywords = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    const char *nearest;

    /* A replication connection takes other commands than SQL. */
    for (const PQconninfoOption *entry = known; entry->keyword != NULL; entry++) {
        if (!g_str_equal(entry->keyword, "replication"))
            g_ptr_array_add(keywords, entry->keyword);
    }
    if (g_strv_contains((const char *const *)keywords->pdata, name)) {
        if (parameters->is_guest &&
            (!list_has(GUEST_OPTIONS, name) ||
             (g_str_equal(name, "gssencmode") && !g_str_equal(option->value, "disable"))))
            return option_refuse(option, error);
        add(parameters, name, option->value);
        return TRUE;
    }
    nearest = name_nearest(name, (const char *const *)keywords->pdata);
    fail(error, ERROR_CONFIG,
         "Leave it out, or use one of libpq's, such as sslmode, sslrootcert or connect_timeout.",
         "cannot use option \"%s\" in the database URL", option->name);
    if (nearest != NULL)
        error_set_hint(error, "Did you mean %s?", nearest);
    return FALSE;
}

gboolean
postgres_read_options(const Url *url, GPtrArray *keywords, GPtrArray *values, char **search_path,
                      GError **error)
{
    const Parameters parameters = {keywords, values, url->guest != NULL};

    if (parameters.is_guest)
        add_guest_defaults(&parameters);
    add(&parameters, "fallback_application_name", "askdb");
    /* So that the next of several hosts is tried when one drops every packet. */
    add(&parameters, "tcp_user_timeout", G_STRINGIFY(ANSWER_SECONDS) "000");
    add(&parameters, "host", url->host);
    add(&parameters, "hostaddr", url->addresses);
    add(&parameters, "port", url->port);
    add(&parameters, "dbname", url->database);
    add(&parameters, "user", url->user);
    add(&parameters, "password", url->password);
    for (guint i = 0; i < url->options->len; i++) {
        const UrlOption *option = &g_array_index(url->options, UrlOption, i);
        g_autofree char *name = g_ascii_strdown(option->name, -1);

        if (g_strv_contains(SEARCH_PATHS, name)) {
            g_free(*search_path);
            *search_path = g_strdup(option->value);
        } else if (!g_strv_contains(IGNORED, name) && !add_respelled(&parameters, option) &&
                   !add_native(&parameters, name, option, error)) {
            return FALSE;
        }
    }
    add(&parameters, "client_encoding", "UTF8");
    return TRUE;
}
