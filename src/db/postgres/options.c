/* options.c: from a URL to libpq's keywords. What the URL leaves out, libpq takes from its
 * PG* variables, service files and password file. */
#include "base/error.h"
#include "base/text.h"
#include "db/postgres/connection.h"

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

typedef struct {
    GPtrArray *keywords;
    GPtrArray *values;
} Parameters;

static void
add(const Parameters *parameters, const char *keyword, const char *value)
{
    if (value != NULL) {
        g_ptr_array_add(parameters->keywords, g_strdup(keyword));
        g_ptr_array_add(parameters->values, g_strdup(value));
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
    const Parameters parameters = {keywords, values};

    add(&parameters, "fallback_application_name", "askdb");
    /* So that the next of several hosts is tried when one drops every packet. */
    add(&parameters, "tcp_user_timeout", G_STRINGIFY(ANSWER_SECONDS) "000");
    add(&parameters, "host", url->host);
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
