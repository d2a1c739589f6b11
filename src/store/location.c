#include "store/location.h"

#include "base/error.h"
#include "base/file.h"
#include "db/engine.h"
#include "db/url.h"

char *
state_path(const char *name)
{
    return g_build_filename(g_get_user_state_dir(), "askdb", name, NULL);
}

static char *
absolute_path(const char *url)
{
    g_autofree char *path = url_file_path(url, NULL);

    return g_canonicalize_filename(path, NULL);
}

char *
database_name(const char *url)
{
    const Engine *engine = engine_for_url(url, NULL);
    g_autoptr(Url) parts = NULL;
    g_autofree char *path = NULL;

    if (g_str_equal(url, "demo"))
        return g_strdup(url);
    if (engine == &SQLITE_ENGINE) {
        path = absolute_path(url);
        return g_utf8_make_valid(path, -1);
    }
    parts = engine ? url_parse(url, NULL) : NULL;
    if (parts == NULL)
        return g_strdup("");
    path = g_strconcat(engine->schemes[0], "://", parts->host ? parts->host : "",
                       parts->port ? ":" : "", parts->port ? parts->port : "", "/", parts->database,
                       NULL);
    return g_utf8_make_valid(path, -1);
}

gboolean
store_is_off(const AskdbConfig *config)
{
    const char *given = config_text(config, SETTING_STORE);

    return given != NULL &&
           (g_ascii_strcasecmp(given, "off") == 0 || g_str_equal(given, STORE_IN_MEMORY));
}

char *
store_location(const AskdbConfig *config, GError **error)
{
    const char *given = config_text(config, SETTING_STORE);
    const char *asked = config_text(config, SETTING_DB);
    g_autofree char *asked_name = asked ? database_name(asked) : g_strdup("");
    g_autofree char *location = NULL;

    if (store_is_off(config))
        return g_strdup(STORE_IN_MEMORY);
    if (given != NULL && engine_for_url(given, NULL) != &SQLITE_ENGINE) {
        fail(error, ERROR_CONFIG, "Give a file's path, a sqlite: or postgres: URL, or \"off\".",
             "cannot keep the store in that kind of database");
        return NULL;
    }
    location = given ? absolute_path(given) : state_path("store.db");
    if (g_str_equal(location, asked_name) || files_are_same(location, asked_name)) {
        fail(error, ERROR_CONFIG, "askdb never writes to your data. Give --store another place.",
             "the store cannot be the database that is asked");
        return NULL;
    }
    return g_steal_pointer(&location);
}
