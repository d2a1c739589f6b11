#include "server/state/redis_url.h"

#include "base/error.h"

#define ANSWER_SECONDS 5
#define MAX_ANSWER_SECONDS 3600

static gboolean
read_tls_option(RedisPlace *place, const char *name, const char *value)
{
    if (g_str_equal(name, "ssl_ca_certs"))
        place->authorities = value;
    else if (g_str_equal(name, "ssl_certfile"))
        place->certificate = value;
    else if (g_str_equal(name, "ssl_keyfile"))
        place->key = value;
    else if (g_str_equal(name, "ssl_cert_reqs") && g_ascii_strcasecmp(value, "none") == 0)
        place->skips_verifying = TRUE;
    else
        return g_str_equal(name, "ssl_cert_reqs") && g_ascii_strcasecmp(value, "required") == 0;
    return TRUE;
}

static gboolean
read_option(RedisPlace *place, const UrlOption *option)
{
    if (g_str_equal(option->name, "db")) {
        place->database = option->value;
        return TRUE;
    }
    if (!g_str_equal(option->name, "socket_timeout"))
        return place->is_tls && read_tls_option(place, option->name, option->value);
    place->patience = g_ascii_strtod(option->value, NULL);
    return place->patience >= 0.001 && place->patience <= MAX_ANSWER_SECONDS;
}

static gboolean
read_parts(RedisPlace *place)
{
    const Url *url = place->url;

    place->is_tls = g_str_equal(url->scheme, "rediss");
    if (g_str_equal(url->scheme, "unix") && url->host == NULL && url->database != NULL)
        place->socket_path = g_strconcat("/", url->database, NULL);
    else if ((place->is_tls || g_str_equal(url->scheme, "redis")) && url->host != NULL &&
             url->driver == NULL)
        place->database = url->database;
    else
        return FALSE;
    for (guint i = 0; i < url->options->len; i++) {
        if (!read_option(place, &g_array_index(url->options, UrlOption, i)))
            return FALSE;
    }
    return place->database == NULL ||
           g_ascii_string_to_unsigned(place->database, 10, 0, G_MAXINT, NULL, NULL);
}

gboolean
redis_place_read(RedisPlace *place, const char *text, GError **error)
{
    g_autofree char *scheme = url_scheme(text);

    *place = (RedisPlace){scheme ? url_parse(text, NULL) : NULL, .patience = ANSWER_SECONDS};
    return (place->url != NULL && read_parts(place)) ||
           fail(error, ERROR_CONFIG,
                "Write redis://user:password@host:port/0, in which all but the host is optional; "
                "rediss:// for TLS; or unix:///path/to/socket?db=0. docs/replicas.md lists the "
                "options.",
                "cannot read REDIS_URL");
}

void
redis_place_clear(RedisPlace *place)
{
    g_clear_pointer(&place->url, url_free);
    g_free(place->socket_path);
}
