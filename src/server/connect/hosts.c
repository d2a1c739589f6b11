#include "server/connect/hosts.h"

#include "base/error.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <unistd.h>

#define ADDRESS_BITS 128
#define IPV4_BITS 32
#define IPV4_OFFSET 12
#define MAX_NAME_BYTES 253
#define NAME_BYTES G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "._-"

typedef struct {
    char *name; /* NULL for an address or a range */
    Address start;
    guint64 bits;
    guint64 port; /* 0 for any */
} HostRule;

static Address
from_ipv4(struct in_addr short_form)
{
    Address address = {.s6_addr = {[IPV4_OFFSET - 2] = 0xff, 0xff}};

    memcpy(address.s6_addr + IPV4_OFFSET, &short_form, sizeof short_form);
    return address;
}

static gboolean
address_parse(const char *text, Address *address)
{
    struct in_addr short_form;

    if (inet_pton(AF_INET, text, &short_form) != 1)
        return inet_pton(AF_INET6, text, address) == 1;
    *address = from_ipv4(short_form);
    return TRUE;
}

char *
address_format(const Address *address)
{
    char text[INET6_ADDRSTRLEN];

    return g_strdup(IN6_IS_ADDR_V4MAPPED(address)
                        ? inet_ntop(AF_INET, address->s6_addr + IPV4_OFFSET, text, sizeof text)
                        : inet_ntop(AF_INET6, address, text, sizeof text));
}

GArray *
addresses_find(const char *host)
{
    GArray *addresses = g_array_new(FALSE, FALSE, sizeof(Address));
    struct addrinfo *found = NULL;
    guint ipv4_count = 0;

    if (getaddrinfo(host, NULL, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found) != 0)
        return addresses;
    for (const struct addrinfo *one = found; one != NULL; one = one->ai_next) {
        const Address address = one->ai_family == AF_INET
                                    ? from_ipv4(((struct sockaddr_in *)one->ai_addr)->sin_addr)
                                    : ((struct sockaddr_in6 *)one->ai_addr)->sin6_addr;
        const guint place = IN6_IS_ADDR_V4MAPPED(&address) ? ipv4_count++ : addresses->len;

        g_array_insert_val(addresses, place, address);
    }
    freeaddrinfo(found);
    return addresses;
}

/* Only an address of this machine can be bound to. Nothing is sent. */
static gboolean
is_local(const Address *address)
{
    g_autofree char *text = address_format(address);
    const struct addrinfo wanted = {.ai_flags = AI_NUMERICHOST, .ai_socktype = SOCK_DGRAM};
    struct addrinfo *own = NULL;
    int probe;
    gboolean is_bound;

    if (getaddrinfo(text, NULL, &wanted, &own) != 0)
        return TRUE;
    probe = socket(own->ai_family, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    is_bound = probe < 0 || bind(probe, own->ai_addr, own->ai_addrlen) == 0;
    if (probe >= 0)
        close(probe);
    freeaddrinfo(own);
    return is_bound;
}

gboolean
address_may_be(const Address *first, const Address *second)
{
    return IN6_ARE_ADDR_EQUAL(first, second) || (is_local(first) && is_local(second));
}

gboolean
host_is_plain(const char *host)
{
    const size_t length = strspn(host, NAME_BYTES);
    Address address;

    return (length > 0 && length <= MAX_NAME_BYTES && host[length] == '\0') ||
           address_parse(host, &address);
}

/* Cuts the port off @text, and returns the rest without its brackets; or NULL. */
static char *
cut_port(char *text, guint64 *port)
{
    const char *bracket = *text == '[' ? strchr(text, ']') : NULL;
    char *colon = strchr(bracket ? bracket : text, ':');
    size_t length;

    if (colon != NULL && strchr(colon + 1, ':') == NULL) {
        if (!g_ascii_string_to_unsigned(colon + 1, 10, 1, G_MAXUINT16, port, NULL))
            return NULL;
        *colon = '\0';
    }
    length = strlen(text);
    if (bracket == NULL || bracket != text + length - 1)
        return text;
    text[length - 1] = '\0';
    return text + 1;
}

gboolean
address_parse_endpoint(const char *written, Address *address)
{
    g_autofree char *text = g_strstrip(g_strdup(written));
    char *host = cut_port(text, &(guint64){0});

    return host != NULL && address_parse(g_strdelimit(host, "%", '\0'), address);
}

static gboolean
read_rule(const char *written, HostRule *rule)
{
    g_autofree char *text = g_strdup(written);
    char *host = cut_port(text, &rule->port);
    char *slash = host ? strchr(host, '/') : NULL;
    guint64 width;

    if (slash != NULL)
        *slash = '\0';
    if (host == NULL || !host_is_plain(host))
        return FALSE;
    if (!address_parse(host, &rule->start)) {
        rule->name = slash ? NULL : g_strdup(host);
        return slash == NULL;
    }
    width = strchr(host, ':') ? ADDRESS_BITS : IPV4_BITS;
    rule->bits = width;
    if (slash != NULL && !g_ascii_string_to_unsigned(slash + 1, 10, 0, width, &rule->bits, NULL))
        return FALSE;
    rule->bits += ADDRESS_BITS - width;
    return TRUE;
}

static void
rule_clear(void *rule)
{
    g_free(((HostRule *)rule)->name);
}

GArray *
host_rules_read(const AskdbConfig *config, Setting setting, GError **error)
{
    const gboolean has_ports = setting == SETTING_ALLOW_DB_HOSTS;
    g_auto(GStrv) items = config_list(config, setting);
    g_autoptr(GArray) rules = g_array_new(FALSE, FALSE, sizeof(HostRule));

    g_array_set_clear_func(rules, rule_clear);
    for (guint i = 0; items[i] != NULL; i++) {
        HostRule rule = {0};

        /* Not quoted, since it may be a whole URL. */
        if (!read_rule(items[i], &rule) || (rule.port != 0 && !has_ports)) {
            rule_clear(&rule);
            fail(error, ERROR_CONFIG,
                 has_ports ? "Write a name, an address or a range, with a port or without: "
                             "db.example.com, 10.1.0.0/16:5432, [fd00::1]:3306."
                           : "Write a name, an address or a range, with no port: 10.1.0.0/16.",
                 "cannot read item %u of %s", i + 1, setting_name(setting));
            return NULL;
        }
        g_array_append_val(rules, rule);
    }
    return g_steal_pointer(&rules);
}

static gboolean
is_in_range(const HostRule *rule, const Address *address)
{
    for (guint64 bit = 0; bit < rule->bits; bit++) {
        if ((rule->start.s6_addr[bit / 8] ^ address->s6_addr[bit / 8]) & (0x80 >> bit % 8))
            return FALSE;
    }
    return IN6_IS_ADDR_V4MAPPED(&rule->start) == IN6_IS_ADDR_V4MAPPED(address);
}

static gboolean
has_address(const char *name, const Address *address)
{
    g_autoptr(GArray) found = addresses_find(name);

    for (guint i = 0; i < found->len; i++) {
        if (IN6_ARE_ADDR_EQUAL(&g_array_index(found, Address, i), address))
            return TRUE;
    }
    return FALSE;
}

static gboolean
takes_port(const HostRule *rule, guint port)
{
    return rule->port == 0 || rule->port == port;
}

gboolean
host_rules_name(const GArray *rules, const char *host, guint port)
{
    for (guint i = 0; i < rules->len; i++) {
        const HostRule *rule = &g_array_index(rules, HostRule, i);

        if (takes_port(rule, port) && rule->name && g_ascii_strcasecmp(rule->name, host) == 0)
            return TRUE;
    }
    return FALSE;
}

gboolean
host_rules_allow(const GArray *rules, const char *host, const Address *address, guint port)
{
    if (host_rules_name(rules, host, port))
        return TRUE;
    for (guint i = 0; i < rules->len; i++) {
        const HostRule *rule = &g_array_index(rules, HostRule, i);

        if (takes_port(rule, port) &&
            (rule->name ? has_address(rule->name, address) : is_in_range(rule, address)))
            return TRUE;
    }
    return FALSE;
}
