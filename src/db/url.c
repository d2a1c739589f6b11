#include "db/url.h"

#include "base/error.h"

#define SHAPE_HINT                                                                                 \
    "Write scheme://user:password@host:port/database?option=value. In a password, %40 stands "     \
    "for @ and %25 for %."
#define JDBC_PREFIX "jdbc:"
#define SCHEME_BYTES G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "+_:-"
#define OPTION_BYTES G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "._-"
#define MAX_PORT 65535

static const char *
skip_jdbc(const char *text)
{
    const size_t length = strlen(JDBC_PREFIX);

    while (g_ascii_strncasecmp(text, JDBC_PREFIX, length) == 0)
        text += length;
    return text;
}

char *
url_scheme(const char *text)
{
    const char *start = skip_jdbc(text);
    const char *end = strstr(start, "://");

    if (end == NULL || start + strspn(start, SCHEME_BYTES) <= end)
        return NULL;
    return g_ascii_strdown(start, (gssize)strcspn(start, "+:"));
}

/* Text with a % that escapes nothing was not escaped at all. */
static char *
decode(const char *start, const char *end)
{
    char *decoded = start < end ? g_uri_unescape_segment(start, end, NULL) : NULL;

    return decoded || start >= end ? decoded : g_strndup(start, (gsize)(end - start));
}

static gboolean
read_hosts(Url *url, const char *start, const char *end)
{
    g_autofree char *text = g_strndup(start, (gsize)(end - start));
    g_auto(GStrv) places = g_strsplit(text, ",", -1);
    g_autoptr(GString) hosts = g_string_new(NULL);
    g_autoptr(GString) ports = g_string_new(NULL);

    for (char **place = places; *place != NULL; place++) {
        const gboolean has_brackets = **place == '[';
        const char *host = *place + has_brackets;
        const size_t length = strcspn(host, has_brackets ? "]" : ":");
        const char *rest = host + length + (has_brackets && host[length] != '\0');

        if ((has_brackets && host[length] == '\0') || (*rest != '\0' && *rest != ':'))
            return FALSE;
        rest += *rest == ':';
        if (*rest != '\0' && !g_ascii_string_to_unsigned(rest, 10, 1, MAX_PORT, NULL, NULL))
            return FALSE;
        g_string_append_len(g_string_append(hosts, place > places ? "," : ""), host,
                            (gssize)length);
        g_string_append(g_string_append(ports, place > places ? "," : ""), rest);
    }
    if (url != NULL) {
        url->host = decode(hosts->str, hosts->str + hosts->len);
        url->port = decode(ports->str, ports->str + ports->len);
    }
    return TRUE;
}

/* Where the host starts: after the last @ before the options. These start at the first
 * "?name=" that follows a well-formed host, since a password can hold that too. */
static const char *
find_host(const char *authority)
{
    const char *host = authority;
    const char *malformed = NULL; /* so that no host is read twice */

    for (const char *at = authority; *at != '\0'; at++) {
        if (*at == '@')
            host = at + 1;
        if (*at != '?' || host == malformed || at[1 + strspn(at + 1, OPTION_BYTES)] != '=')
            continue;
        if (read_hosts(NULL, host, host + strcspn(host, "/?")))
            break;
        malformed = host;
    }
    return host;
}

static void
option_clear(void *item)
{
    UrlOption *option = item;

    g_free(option->name);
    g_free(option->value);
}

static char **
part_named(Url *url, const char *option)
{
    if (g_ascii_strcasecmp(option, "user") == 0)
        return &url->user;
    if (g_ascii_strcasecmp(option, "password") == 0)
        return &url->password;
    if (g_str_equal(option, URL_GUEST))
        return &url->guest;
    return g_str_equal(option, URL_ADDRESSES) ? &url->addresses : NULL;
}

static gboolean
read_options(Url *url, const char *query)
{
    for (const char *at = query; *at != '\0'; at += strspn(at, "&")) {
        const char *equals = at + strspn(at, OPTION_BYTES);
        const char *end = at + strcspn(at, "&");
        UrlOption option;
        char **part;

        if (equals == at || *equals != '=')
            return FALSE;
        option = (UrlOption){g_strndup(at, (gsize)(equals - at)), decode(equals + 1, end)};
        part = part_named(url, option.name);
        if (part != NULL) {
            g_free(*part);
            *part = g_steal_pointer(&option.value);
        }
        if (option.value != NULL)
            g_array_append_val(url->options, option);
        else
            option_clear(&option);
        at = end;
    }
    return TRUE;
}

Url *
url_parse(const char *text, GError **error)
{
    g_autoptr(Url) url = g_new0(Url, 1);
    const char *scheme_end = strstr(text, "://");
    const char *plus = memchr(text, '+', (size_t)(scheme_end - text));
    const char *authority = scheme_end + strlen("://");
    const char *host = find_host(authority);
    const char *path = host + strcspn(host, "/?");
    const char *query = path + strcspn(path, "?");

    url->scheme = url_scheme(text);
    url->driver = plus ? g_ascii_strdown(plus + 1, scheme_end - plus - 1) : NULL;
    url->options = g_array_new(FALSE, FALSE, sizeof(UrlOption));
    g_array_set_clear_func(url->options, option_clear);
    if (host > authority) {
        const char *colon = memchr(authority, ':', (size_t)(host - authority));

        url->user = decode(authority, colon ? colon : host - 1);
        url->password = colon ? decode(colon + 1, host - 1) : NULL;
    }
    url->database = decode(path + (*path == '/'), query);
    if (!read_hosts(url, host, path))
        fail(error, ERROR_CONFIG, SHAPE_HINT, "cannot read the host and port in the database URL");
    else if (!read_options(url, query + (*query == '?')))
        fail(error, ERROR_CONFIG, SHAPE_HINT, "cannot read the options in the database URL");
    else
        return g_steal_pointer(&url);
    return NULL;
}

void
url_free(Url *url)
{
    g_free(url->scheme);
    g_free(url->driver);
    g_free(url->user);
    g_free(url->password);
    g_free(url->host);
    g_free(url->port);
    g_free(url->database);
    g_free(url->guest);
    g_free(url->addresses);
    g_array_unref(url->options);
    g_free(url);
}

static void
append_option(GString *text, const char *name, const char *value)
{
    if (value != NULL) {
        g_string_append_printf(text, "%c%s=", strchr(text->str, '?') ? '&' : '?', name);
        g_string_append_uri_escaped(text, value, NULL, FALSE);
    }
}

char *
url_format(const Url *url)
{
    g_auto(GStrv) hosts = g_strsplit(url->host ? url->host : "", ",", -1);
    const char *port = url->port ? url->port : "";
    GString *text = g_string_new(url->scheme);

    g_string_append_printf(text, "%s%s://", url->driver ? "+" : "", url->driver ? url->driver : "");
    for (char **host = hosts; *host != NULL; host++) {
        const int digits = (int)strcspn(port, ",");

        g_string_append_printf(text, strchr(*host, ':') ? "[%s]:%.*s%s" : "%s:%.*s%s", *host,
                               digits, port, host[1] ? "," : "");
        port += digits + (port[digits] == ',');
    }
    g_string_append_c(text, '/');
    g_string_append_uri_escaped(text, url->database ? url->database : "", NULL, FALSE);
    append_option(text, "user", url->user);
    append_option(text, "password", url->password);
    append_option(text, URL_GUEST, url->guest);
    append_option(text, URL_ADDRESSES, url->addresses);
    for (guint i = 0; i < url->options->len; i++) {
        const UrlOption *option = &g_array_index(url->options, UrlOption, i);

        append_option(text, option->name, option->value);
    }
    return g_string_free(text, FALSE);
}

char *
url_guest(const char *text)
{
    g_autofree char *scheme = url_scheme(text);
    g_autoptr(Url) url = scheme ? url_parse(text, NULL) : NULL;

    return url ? g_steal_pointer(&url->guest) : NULL;
}

/* As in SQLAlchemy, sqlite:///a.db is relative and sqlite:////a.db is absolute. */
char *
url_file_path(const char *text, const char **options)
{
    const char *start = strstr(text, "://");
    const char *end = start ? start + strcspn(start, "?") : "";

    if (options != NULL)
        *options = end + (*end == '?');
    if (start == NULL)
        return g_str_has_prefix(text, "~/") ? g_build_filename(g_get_home_dir(), text + 1, NULL)
                                            : g_strdup(text);
    start += strlen("://");
    start += *start == '/';
    return start < end ? decode(start, end) : g_strdup("");
}

char *
option_key(const char *name)
{
    GString *key = g_string_new(NULL);

    for (; *name != '\0'; name++) {
        if (*name != '-' && *name != '_')
            g_string_append_c(key, g_ascii_tolower(*name));
    }
    return g_string_free(key, FALSE);
}

gboolean
option_refuse(const UrlOption *option, GError **error)
{
    return fail(error, ERROR_REFUSED,
                "Leave it out. Name the host, the port and the database before the ?, and sign in "
                "with a password.",
                "cannot use option \"%s\" in a URL that is sent to the server", option->name);
}
