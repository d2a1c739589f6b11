#include "server/gate.h"

#include "llm/http.h"
#include "server/connect/hosts.h"
#include "server/sign_in/accounts.h"
#include "server/state/limits.h"

#define PREFLIGHT_SECONDS "600"

static char *
host_of(const char *url)
{
    char *host = NULL;

    g_uri_split_network(url, G_URI_FLAGS_ENCODED, NULL, &host, NULL, NULL);
    return host;
}

static GStrv
read_list(const AskdbConfig *config, Setting list)
{
    GStrv items = config_list(config, list);

    for (char **item = items; *item != NULL; item++) {
        if (g_str_has_suffix(*item, "/"))
            (*item)[strlen(*item) - 1] = '\0';
    }
    return items;
}

/* Of any scheme, since extensions and applications have their own. */
static gboolean
is_origin(const char *text)
{
    const char *authority = strstr(text, "://");

    return authority != NULL && strpbrk(authority + strlen("://"), "/*") == NULL;
}

gboolean
gate_check_settings(const AskdbConfig *config, GError **error)
{
    g_auto(GStrv) hosts = read_list(config, SETTING_ALLOW_HOSTS);
    g_auto(GStrv) origins = read_list(config, SETTING_CORS_ORIGINS);

    for (size_t i = 0; hosts[i] != NULL; i++) {
        if (!host_is_plain(hosts[i]))
            return fail(error, ERROR_CONFIG,
                        "Write each name in full, with no scheme or port: askdb.example.com.",
                        "cannot read item %zu of allow_hosts", i + 1);
    }
    for (size_t i = 0; origins[i] != NULL; i++) {
        if (!is_origin(origins[i]) && !g_str_equal(origins[i], "null"))
            return fail(error, ERROR_CONFIG,
                        "Write each site in full, with no path: https://app.example.com.",
                        "cannot read item %zu of cors_origins", i + 1);
    }
    return TRUE;
}

static gboolean
is_among(const Server *server, Setting list, const char *text)
{
    g_auto(GStrv) items = read_list(server->config, list);

    for (char **item = items; *item != NULL; item++) {
        if (g_ascii_strcasecmp(*item, text) == 0)
            return TRUE;
    }
    return FALSE;
}

static gboolean
is_public_host(const Server *server, const char *host)
{
    g_autofree char *own = host_of(server->origin);

    return g_ascii_strcasecmp(host, own) == 0;
}

/* An address cannot be rebound, so only a name must be known. */
static gboolean
is_own_host(const Server *server, const char *url)
{
    g_autofree char *host = host_of(url);

    return host != NULL &&
           (http_is_loopback(url) || (!server->is_loopback && g_hostname_is_ip_address(host)) ||
            is_public_host(server, host) || is_among(server, SETTING_ALLOW_HOSTS, host));
}

static gboolean
is_same_origin(const Request *request, const char *origin, const char *authority)
{
    const char *after_scheme = strstr(origin, "://");

    return g_ascii_strcasecmp(origin, request->server->origin) == 0 ||
           (after_scheme != NULL &&
            g_ascii_strcasecmp(after_scheme + strlen("://"), authority) == 0);
}

gboolean
gate_check_source(Request *request)
{
    const char *authority = request_header(request, "host");
    const char *origin = request_header(request, "origin");
    g_autofree char *url = g_strconcat("http://", authority, NULL);

    if (authority == NULL || !is_own_host(request->server, url))
        return respond_problem(request, HTTP_FORBIDDEN, "forbidden",
                               "The operator can set public_url, or add the name to allow_hosts.",
                               "the Host header names another server");
    if (origin == NULL || is_same_origin(request, origin, authority))
        return TRUE;
    if (!is_among(request->server, SETTING_CORS_ORIGINS, origin))
        return respond_problem(request, HTTP_FORBIDDEN, "forbidden",
                               "The operator can add it to cors_origins.",
                               "pages of that Origin may not call this server");
    respond_header(request, "Access-Control-Allow-Origin", origin);
    respond_header(request, "Access-Control-Expose-Headers",
                   "Retry-After, X-Request-Id, X-Askdb-Truncated, Content-Disposition");
    respond_header(request, "Vary", "Origin");
    return TRUE;
}

gboolean
gate_answer_preflight(Request *request, const char *methods)
{
    if (!g_str_equal(request->method, "OPTIONS") || request_header(request, "origin") == NULL)
        return FALSE;
    respond_header(request, "Access-Control-Allow-Methods", methods);
    respond_header(request, "Access-Control-Allow-Headers",
                   request_header(request, "access-control-request-headers")
                       ?: "Authorization, Content-Type");
    respond_header(request, "Access-Control-Max-Age", PREFLIGHT_SECONDS);
    respond_empty(request, HTTP_NO_CONTENT);
    return TRUE;
}

gboolean
gate_check_user(Request *request)
{
    request->user = accounts_identify(request);
    return request->user != NULL && limits_admit_request(request);
}
