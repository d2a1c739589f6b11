#include "store/on_server.h"

#include "base/error.h"
#include "db/engine.h"
#include "db/url.h"

#define DEFAULT_PORT "5432"

gboolean
store_is_on_server(const char *location G_GNUC_UNUSED)
{
#ifdef HAVE_POSTGRES
    return location != NULL && engine_for_url(location, NULL) == &POSTGRES_ENGINE;
#else
    return FALSE;
#endif
}

static const char *
usual_host(const Url *url)
{
    return url->host == NULL || *url->host == '/' || g_str_has_prefix(url->host, "127.") ||
                   g_str_equal(url->host, "::1")
               ? "localhost"
               : url->host;
}

/* Other names for one server pass here. The store then refuses the tables that it finds there. */
static gboolean
is_same_database(const Url *one, const Url *other)
{
    return g_ascii_strcasecmp(usual_host(one), usual_host(other)) == 0 &&
           g_str_equal(one->port ?: DEFAULT_PORT, other->port ?: DEFAULT_PORT) &&
           g_strcmp0(one->database ?: one->user, other->database ?: other->user) == 0;
}

char *
store_server_location(const AskdbConfig *config, GError **error)
{
    const char *given = config_text(config, SETTING_STORE);
    const char *asked = config_text(config, SETTING_DB);
    g_autoptr(Url) store = url_parse(given, error);
    g_autoptr(Url) data = store_is_on_server(asked) ? url_parse(asked, NULL) : NULL;

    if (store == NULL)
        g_prefix_error(error, "could not use the store: ");
    else if (config_source(config, SETTING_STORE) != SOURCE_USER)
        fail(error, ERROR_CONFIG,
             "It would get your answers, rows included. If it is yours, name it with --store or in "
             "the environment's ASKDB_STORE, or give \"--config .\".",
             "will not keep the store on a server that a file in this folder names");
    else if (data != NULL && is_same_database(store, data))
        fail(error, ERROR_CONFIG, "askdb never writes to your data. Give --store another place.",
             "the store cannot be the database that is asked");
    else
        return g_strdup(given);
    return NULL;
}
