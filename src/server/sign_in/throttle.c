#include "server/sign_in/throttle.h"

#include "server/sign_in/passes.h"
#include "server/sign_in/proxies.h"
#include "server/state/state.h"

#define NETWORK_BYTES 8 /* one subscriber has a whole /64 */

static char *
name_client(const Request *request)
{
    const Address client = proxies_find_client(request);

    return g_base64_encode(client.s6_addr,
                           IN6_IS_ADDR_V4MAPPED(&client) ? sizeof client : NETWORK_BYTES);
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
