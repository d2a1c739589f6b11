#include "server/exposure.h"

#include "base/error.h"
#include "llm/http.h"
#include "server/gate.h"

#include <sys/stat.h>
#include <unistd.h>

#define AGREE "If this folder's files are yours, run askdb with \"--config .\"."

static const Setting ACCESS[] = {
    SETTING_LISTEN,
    SETTING_PUBLIC_URL,
    SETTING_ALLOW_HOSTS,
    SETTING_CORS_ORIGINS,
    SETTING_REDIS_URL,
    SETTING_AUDIT_LOG,
    SETTING_TRUSTED_PROXIES,
    SETTING_TOKEN,
    SETTING_NO_SIGN_IN,
    SETTING_ALLOW_USERS,
    SETTING_ALLOW_VERIFY,
    SETTING_ALLOW_DB_HOSTS,
    SETTING_ALLOW_DB_FOLDERS,
    SETTING_SECRET_KEY,
    SETTING_JWT_SECRET_ACCESS_KEY,
    SETTING_JWT_SECRET_REFRESH_KEY,
    SETTING_OIDC_ISSUER,
    SETTING_GOOGLE_REDIRECT_URI,
    SETTING_MAIL_SERVER,
};

char *
exposure_list_found(const AskdbConfig *config)
{
    g_autoptr(GString) names = g_string_new(NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(ACCESS); i++) {
        if (config_source(config, ACCESS[i]) == SOURCE_FOUND_FILE)
            g_string_append_printf(names, "%s%s", names->len > 0 ? ", " : "",
                                   setting_name(ACCESS[i]));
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

/* Its lines hold users' SQL, which a shell's start-up file would run. */
static gboolean
check_audit_log(const AskdbConfig *config, GError **error)
{
    const char *path = config_text(config, SETTING_AUDIT_LOG);
    g_autofree char *name = path ? g_path_get_basename(path) : NULL;

    if (name == NULL || config_source(config, SETTING_AUDIT_LOG) == SOURCE_USER ||
        g_str_has_prefix(path, "/dev/") ||
        (*name != '.' && !g_file_test(path, G_FILE_TEST_IS_SYMLINK)))
        return TRUE;
    return fail(error, ERROR_CONFIG, AGREE,
                "will not take audit_log from a file that was found in this folder: it is a link "
                "or a hidden file");
}

gboolean
exposure_check(const AskdbConfig *config, GError **error)
{
    return gate_check_settings(config, error) && check_audit_log(config, error) &&
           check_owners(config, error);
}

gboolean
exposure_is_private(const Server *server)
{
    return server->is_loopback && http_is_loopback(server->origin) &&
           config_text(server->config, SETTING_ALLOW_HOSTS) == NULL;
}
