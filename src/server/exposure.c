#include "server/exposure.h"

#include "base/error.h"
#include "llm/http.h"
#include "server/gate.h"
#include "server/state/redis_url.h"

#include <sys/stat.h>
#include <unistd.h>

#define AGREE "If this folder's files are yours, run askdb with \"--config .\"."

static gboolean
is_local_host(const char *host)
{
    g_autofree char *url = g_uri_join(0, "http", NULL, host, -1, "", NULL, NULL);

    return http_is_loopback(url);
}

static gboolean
is_local_redis(const char *text)
{
    RedisPlace place;
    const gboolean is_local = !redis_place_read(&place, text, NULL) || place.socket_path != NULL ||
                              is_local_host(place.url->host);

    redis_place_clear(&place);
    return is_local;
}

/* askdb speaks no TLS, so only a proxy of the user's can bring such a request. */
static gboolean
is_local_or_proxied(const char *url)
{
    g_autofree char *scheme = NULL;
    int port = -1;

    g_uri_split_network(url, G_URI_FLAGS_ENCODED, &scheme, NULL, &port, NULL);
    return http_is_loopback(url) || (g_strcmp0(scheme, "https") == 0 && port < 0);
}

/* Its lines hold users' SQL, which a shell's start-up file would run. */
static gboolean
is_log_file(const char *path)
{
    return (g_str_has_suffix(path, ".log") || g_str_has_suffix(path, ".jsonl")) &&
           !g_file_test(path, G_FILE_TEST_IS_SYMLINK);
}

static const struct {
    Setting setting;
    gboolean (*is_harmless)(const char *value); /* NULL for any value */
    const char *harm;
} ACCESS[] = {
    {SETTING_LISTEN, is_local_host, "opens the server to other machines"},
    {SETTING_PUBLIC_URL, is_local_or_proxied, "names another machine, without an HTTPS proxy"},
    {SETTING_ALLOW_HOSTS, is_local_host, "opens the server to other sites"},
    {SETTING_CORS_ORIGINS, http_is_loopback, "opens the server to other sites"},
    {SETTING_REDIS_URL, is_local_redis, "sends conversations to another machine"},
    {SETTING_AUDIT_LOG, is_log_file, "is a link, or does not end in .log or .jsonl"},
    {SETTING_TRUSTED_PROXIES},
    {SETTING_TOKEN},
    {SETTING_NO_SIGN_IN},
    {SETTING_ALLOW_USERS},
    {SETTING_ALLOW_VERIFY},
    {SETTING_ALLOW_DB_HOSTS},
    {SETTING_ALLOW_DB_FOLDERS},
    {SETTING_SECRET_KEY},
    {SETTING_JWT_SECRET_ACCESS_KEY},
    {SETTING_JWT_SECRET_REFRESH_KEY},
    {SETTING_OIDC_ISSUER},
    {SETTING_GOOGLE_REDIRECT_URI},
    {SETTING_MAIL_SERVER},
};

char *
exposure_list_found(const AskdbConfig *config)
{
    g_autoptr(GString) names = g_string_new(NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(ACCESS); i++) {
        if (config_source(config, ACCESS[i].setting) == SOURCE_FOUND_FILE)
            g_string_append_printf(names, "%s%s", names->len > 0 ? ", " : "",
                                   setting_name(ACCESS[i].setting));
    }
    return names->len > 0 ? g_strdup(names->str) : NULL;
}

/* Whoever has an account here reaches loopback too, and would know the token. */
static gboolean
check_owners(const AskdbConfig *config, GError **error)
{
    static const char *const FILES[] = {".env", "askdb.yaml", "config.yaml"};
    g_autofree char *names = exposure_list_found(config);
    struct stat file;

    for (size_t i = 0; names != NULL && i < G_N_ELEMENTS(FILES); i++) {
        if (stat(FILES[i], &file) == 0 && S_ISREG(file.st_mode) &&
            ((file.st_uid != geteuid() && file.st_uid != 0) || (file.st_mode & S_IWOTH)))
            return fail(error, ERROR_CONFIG, AGREE,
                        "will not take %s from this folder, since another account can write to %s",
                        names, FILES[i]);
    }
    return TRUE;
}

static GStrv
values_of(const AskdbConfig *config, Setting setting)
{
    return setting_is_list(setting)
               ? config_list(config, setting)
               : g_strdupv((char *[]){(char *)config_text(config, setting), NULL});
}

static gboolean
check_found(const AskdbConfig *config, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(ACCESS); i++) {
        const Setting setting = ACCESS[i].setting;
        g_auto(GStrv) values = values_of(config, setting);

        if (ACCESS[i].is_harmless == NULL || config_source(config, setting) == SOURCE_USER)
            continue;
        for (char **value = values; *value != NULL; value++) {
            if (!ACCESS[i].is_harmless(*value))
                return fail(error, ERROR_CONFIG, AGREE,
                            "will not take %s from a file that was found in this folder: it %s",
                            setting_name(setting), ACCESS[i].harm);
        }
    }
    return TRUE;
}

gboolean
exposure_check(const AskdbConfig *config, GError **error)
{
    return gate_check_settings(config, error) && check_found(config, error) &&
           check_owners(config, error);
}

gboolean
exposure_is_private(const Server *server)
{
    return server->is_loopback && http_is_loopback(server->origin) &&
           config_text(server->config, SETTING_ALLOW_HOSTS) == NULL;
}
