#include "server/sign_in/proxies.h"

#define MAX_PROXIES 8

gboolean
proxies_have_passed(const Request *request)
{
    static const char *const marks[] = {"forwarded",         "via",
                                        "x-forwarded-for",   "x-forwarded-host",
                                        "x-forwarded-proto", "x-real-ip"};

    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
        if (request_header(request, marks[i]) != NULL)
            return TRUE;
    }
    return FALSE;
}

static gboolean
is_trusted(const Request *request, const Address *address)
{
    return IN6_IS_ADDR_LOOPBACK(address) ||
           (IN6_IS_ADDR_V4MAPPED(address) && address->s6_addr[12] == IN_LOOPBACKNET) ||
           host_rules_allow(request->server->accounts->proxies, "", address, 0);
}

Address
proxies_find_client(const Request *request)
{
    g_auto(GStrv) hops = g_strsplit(request_header(request, "x-forwarded-for") ?: "", ",", -1);
    const guint count = g_strv_length(hops);
    Address client = IN6ADDR_ANY_INIT;
    Address earlier;

    address_parse_endpoint(request->peer, &client);
    for (guint i = 1; i <= MIN(count, MAX_PROXIES) && is_trusted(request, &client) &&
                      address_parse_endpoint(hops[count - i], &earlier);
         i++)
        client = earlier;
    return client;
}
