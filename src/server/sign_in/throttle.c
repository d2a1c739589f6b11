#include "server/sign_in/throttle.h"

#include "server/sign_in/passes.h"
#include "server/state/state.h"

#include <arpa/inet.h>

#define NETWORK_BYTES 8 /* one subscriber has a whole /64 */

/* IPv4 comes out mapped into IPv6. */
static gboolean
read_ip(const char *text, struct in6_addr *ip)
{
    g_autofree char *mapped = g_strconcat(strchr(text, ':') ? "" : "::ffff:", text, NULL);

    return inet_pton(AF_INET6, g_strstrip(g_strdelimit(mapped, "%", '\0')), ip) == 1;
}

static gboolean
is_this_machine(const struct in6_addr *ip)
{
    return IN6_IS_ADDR_LOOPBACK(ip) || (IN6_IS_ADDR_V4MAPPED(ip) && ip->s6_addr[12] == 127);
}

/* Only a proxy on this machine is believed, and only about the hop that it saw. */
static char *
name_client(const Request *request)
{
    const char *chain = request_header(request, "x-forwarded-for");
    const char *comma = chain ? strrchr(chain, ',') : NULL;
    const char *last = comma ? comma + 1 : chain;
    struct in6_addr ip = {0};
    struct in6_addr forwarded;

    if (read_ip(request->peer, &ip) && is_this_machine(&ip) && last != NULL &&
        read_ip(last + strspn(last, " "), &forwarded))
        ip = forwarded;
    return g_base64_encode(ip.s6_addr, IN6_IS_ADDR_V4MAPPED(&ip) ? sizeof ip : NETWORK_BYTES);
}

static gint64
count(const Request *request, const Throttle *throttle, const char *whose, gint64 amount,
      GError **error)
{
    g_autofree char *client = whose ? NULL : name_client(request);
    g_autofree char *name = g_strconcat(throttle->counted, "\n", whose ? whose : client, NULL);
    g_autofree char *hash = passes_keyed_hash(request->server->accounts->passes, name);
    g_autofree char *key = g_strconcat("tries ", hash, NULL);

    return state_add(request->server->state, key, amount, throttle->seconds, error);
}

gboolean
throttle_admit(Request *request, const Throttle *throttle, const char *whose)
{
    g_autoptr(GError) error = NULL;
    const gint64 sum = count(request, throttle, whose, 1, &error);

    if (error != NULL)
        return respond_error(request, error);
    if (sum <= throttle->most)
        return TRUE;
    respond_retry_after(request, throttle->seconds);
    return respond_problem(request, HTTP_TOO_MANY_REQUESTS, "limit", "Try again later.",
                           "there were too many %s", throttle->counted);
}

void
throttle_forgive(const Request *request, const Throttle *throttle, const char *whose)
{
    count(request, throttle, whose, -1, NULL);
}
