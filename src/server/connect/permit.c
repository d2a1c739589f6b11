#include "server/connect/permit.h"

#include "db/engine.h"
#include "db/url.h"
#include "server/connect/folders.h"
#include "server/connect/hosts.h"
#include "server/exposure.h"
#include "sql/names.h"

#define MAX_HOSTS 8
#define MAX_TARGETS 4
#define REDIS_PORT 6379
/* As option_key() writes them, for every engine. */
#define AUTHORITY_OPTIONS "sslrootcert sslca serversslcert caconfig cacert cacerts"

struct Permits {
    GArray *hosts;
    GStrv folders;
};

typedef struct {
    const AskdbConfig *config;
    const GArray *hosts;        /* NULL allows any */
    const char *const *folders; /* likewise */
    const Engine *engine;
    const char *guest;
    GPtrArray *targets;
} Hearing;

typedef struct {
    Address address;
    guint port;
} Place;

Permits *
permits_new(const Server *server, GError **error)
{
    g_autoptr(GArray) hosts = host_rules_read(server->config, SETTING_ALLOW_DB_HOSTS, error);
    GStrv folders = hosts ? folders_read(server->config, error) : NULL;
    Permits *permits = folders ? g_new(Permits, 1) : NULL;

    if (permits != NULL)
        *permits = (Permits){g_steal_pointer(&hosts), folders};
    return permits;
}

void
permits_free(Permits *permits)
{
    g_array_unref(permits->hosts);
    g_strfreev(permits->folders);
    g_free(permits);
}

char *
permit_guest(const Request *request)
{
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, request->user, -1);
}

static void
target_free(void *data)
{
    Target *target = data;

    g_free(target->url);
    g_free(target->pin);
    g_free(target);
}

/* Takes @url. */
static void
add_target(const Hearing *hearing, char *url, const char *pin, gboolean is_default)
{
    Target *target = g_new(Target, 1);

    *target = (Target){url, g_strdup(pin), is_default};
    g_ptr_array_add(hearing->targets, target);
}

static gboolean
judge_file(const Hearing *hearing, const char *url, const char *pin, GError **error)
{
    const char *options;
    g_autofree char *path = url_file_path(url, &options);
    g_autofree char *real = folders_judge(hearing->config, hearing->folders, pin ?: path, error);
    g_autofree char *escaped = real ? g_uri_escape_string(real, "/", FALSE) : NULL;

    if (real == NULL)
        return FALSE;
    add_target(hearing,
               g_strconcat("sqlite:///", escaped, "?", options, *options ? "&" : "", URL_GUEST "=",
                           hearing->guest, NULL),
               real, file_is_named_by(real, config_text(hearing->config, SETTING_DB)));
    return TRUE;
}

/* Of host number @index; 0 where it is left out. */
static guint
written_port(const Url *url, guint index)
{
    g_auto(GStrv) ports = g_strsplit(url->port ? url->port : "", ",", -1);

    return index < g_strv_length(ports) ? (guint)g_ascii_strtoull(ports[index], NULL, 10) : 0;
}

static gboolean
may_listen_at(const Url *service, guint usual, const Place *place)
{
    g_auto(GStrv) hosts = g_strsplit(service->host ? service->host : "/", ",", -1);

    for (guint i = 0; hosts[i] != NULL; i++) {
        g_autoptr(GArray) found = NULL;

        if ((written_port(service, i) ?: usual) != place->port)
            continue;
        found = addresses_find(host_is_plain(hosts[i]) ? hosts[i] : "127.0.0.1");
        for (guint j = 0; j < found->len; j++) {
            if (address_may_be(&g_array_index(found, Address, j), &place->address))
                return TRUE;
        }
    }
    return FALSE;
}

static Url *
parse_setting(const Hearing *hearing, Setting setting)
{
    const char *text = config_text(hearing->config, setting);
    g_autofree char *scheme = text ? url_scheme(text) : NULL;

    return scheme ? url_parse(text, NULL) : NULL;
}

static gboolean
is_redis(const Hearing *hearing, const Place *place)
{
    g_autoptr(Url) redis = parse_setting(hearing, SETTING_REDIS_URL);

    return redis != NULL && may_listen_at(redis, REDIS_PORT, place);
}

static gboolean
is_database_of(const Hearing *hearing, Setting setting, const Url *url, const Place *place)
{
    g_autoptr(Url) own = parse_setting(hearing, setting);

    return own != NULL && g_strv_contains(hearing->engine->schemes, own->scheme) &&
           g_strcmp0(own->database, url->database) == 0 &&
           (may_listen_at(own, hearing->engine->usual_ports[0], place) ||
            may_listen_at(own, hearing->engine->usual_ports[1], place));
}

static GArray *
find_addresses(const Hearing *hearing, const char *host, const char *pinned)
{
    /* No name is looked up for someone who may reach none. */
    if (hearing->hosts != NULL && hearing->hosts->len == 0)
        return g_array_new(FALSE, FALSE, sizeof(Address));
    return addresses_find(pinned ? pinned : host);
}

/* The addresses of host number @index that may be reached. Whether a name exists is told only to
 * someone who may reach it. */
static GPtrArray *
judge_host(const Hearing *hearing, const Url *url, guint index, const char *host,
           const char *pinned, gboolean *is_default, GError **error)
{
    const guint port = written_port(url, index);
    /* Where the engine chooses between two, both must be allowed. */
    const guint ports[] = {port ?: hearing->engine->usual_ports[0],
                           port ?: hearing->engine->usual_ports[1]};
    g_autoptr(GArray) found = find_addresses(hearing, host, pinned);
    g_autoptr(GPtrArray) allowed = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < found->len; i++) {
        const Place place = {g_array_index(found, Address, i), ports[0]};
        const Place other = {place.address, ports[1]};

        if (hearing->hosts != NULL &&
            !(host_rules_allow(hearing->hosts, host, &place.address, place.port) &&
              (other.port == place.port ||
               host_rules_allow(hearing->hosts, host, &place.address, other.port))))
            continue;
        if (is_redis(hearing, &place) || is_redis(hearing, &other) ||
            is_database_of(hearing, SETTING_STORE, url, &place)) {
            fail(error, ERROR_REFUSED, "Name a database of your own.",
                 "cannot connect to the server's own store");
            return NULL;
        }
        *is_default = *is_default || is_database_of(hearing, SETTING_DB, url, &place);
        g_ptr_array_add(allowed, address_format(&place.address));
    }
    if (allowed->len > 0)
        return g_steal_pointer(&allowed);
    if (found->len == 0 && (!hearing->hosts || host_rules_name(hearing->hosts, host, ports[0])))
        fail(error, ERROR_CONNECTION, "Check its spelling.", "could not find the URL's host");
    else
        fail(error, ERROR_REFUSED,
             "Check the host, and write the port. The operator can add them to allow_db_hosts.",
             "the URL names a host or a port that the operator does not allow");
    return NULL;
}

static gboolean
check_parts(const Hearing *hearing, const Url *url, char **hosts, GError **error)
{
    const char *hint = "Write scheme://user:password@host:port/database.";
    g_auto(GStrv) ports = g_strsplit(url->port ? url->port : "", ",", -1);
    const guint count = g_strv_length(hosts);

    if (count > MAX_HOSTS)
        return fail(error, ERROR_CONFIG, "Name fewer.", "the URL has more than %d hosts",
                    MAX_HOSTS);
    /* Over a socket, a database takes the server's own account for the user. */
    for (guint i = 0; i < MAX(count, 1); i++) {
        if (count != MAX(g_strv_length(ports), 1) || !host_is_plain(hosts[i]))
            return fail(error, ERROR_REFUSED, hint,
                        "the URL must name a host by its name or address, and not a socket");
    }
    /* The other engines' libraries would send the name of the server's own account. */
    return url->user != NULL || hearing->engine->has_default_user ||
           fail(error, ERROR_CONFIG, hint, "the URL names no user");
}

static gboolean
judge_authorities(const Hearing *hearing, Url *url, GError **error)
{
    for (guint i = 0; i < url->options->len; i++) {
        UrlOption *option = &g_array_index(url->options, UrlOption, i);
        g_autofree char *key = option_key(option->name);
        char *real;

        if (!list_has(AUTHORITY_OPTIONS, key))
            continue;
        real = folders_judge(hearing->config, hearing->folders, option->value, error);
        if (real == NULL) {
            g_prefix_error(error, "cannot use option \"%s\": ", option->name);
            return FALSE;
        }
        g_free(option->value);
        option->value = real;
    }
    return TRUE;
}

/* Target number n has each host's nth address, or its last. */
static void
add_server_targets(const Hearing *hearing, Url *url, const GPtrArray *choices, gboolean is_default)
{
    gboolean has_more = TRUE;

    g_free(url->guest);
    url->guest = g_strdup(hearing->guest);
    for (guint n = 0; has_more && n < MAX_TARGETS; n++) {
        GString *addresses = g_string_new(NULL);

        has_more = FALSE;
        for (guint i = 0; i < choices->len; i++) {
            const GPtrArray *allowed = choices->pdata[i];

            g_string_append(g_string_append(addresses, i > 0 ? "," : ""),
                            allowed->pdata[MIN(n, allowed->len - 1)]);
            has_more = has_more || n + 1 < allowed->len;
        }
        g_free(url->addresses);
        url->addresses = g_string_free(addresses, FALSE);
        add_target(hearing, url_format(url), url->addresses, is_default);
    }
}

static gboolean
judge_server(const Hearing *hearing, const char *text, const char *pin, GError **error)
{
    g_autoptr(Url) url = url_parse(text, error);
    g_auto(GStrv) hosts = g_strsplit(url && url->host ? url->host : "", ",", -1);
    g_auto(GStrv) pinned = pin ? g_strsplit(pin, ",", -1) : NULL;
    g_autoptr(GPtrArray) choices =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    gboolean is_default = FALSE;

    if (url == NULL || !check_parts(hearing, url, hosts, error))
        return FALSE;
    for (guint i = 0; hosts[i] != NULL; i++) {
        GPtrArray *allowed =
            judge_host(hearing, url, i, hosts[i], pinned ? pinned[i] : NULL, &is_default, error);

        if (allowed == NULL)
            return FALSE;
        g_ptr_array_add(choices, allowed);
    }
    if (!judge_authorities(hearing, url, error))
        return FALSE;
    add_server_targets(hearing, url, choices, is_default);
    return TRUE;
}

static gboolean
is_operator(const Request *request)
{
    return *request->user == '\0' && exposure_is_private(request->server) &&
           config_text(request->server->config, SETTING_PUBLIC_URL) == NULL;
}

GPtrArray *
permit_url(const Request *request, const Permits *permits, const char *url, const char *pin,
           GError **error)
{
    g_autofree char *guest = permit_guest(request);
    g_autoptr(GPtrArray) targets = g_ptr_array_new_with_free_func(target_free);
    const Hearing hearing = {
        request->server->config,
        is_operator(request) && permits->hosts->len == 0 ? NULL : permits->hosts,
        is_operator(request) && !permits->folders[0] ? NULL : (const char *const *)permits->folders,
        engine_for_url(url, error),
        guest,
        targets,
    };

    if (g_str_equal(url, "demo"))
        add_target(&hearing, g_strdup(url), "", config_is(hearing.config, SETTING_DB, url));
    else if (hearing.engine == NULL ||
             !(engine_reads_file(hearing.engine) ? judge_file(&hearing, url, pin, error)
                                                 : judge_server(&hearing, url, pin, error)))
        return NULL;
    return g_steal_pointer(&targets);
}
