#include "llm/retry.h"

#include "llm/faults.h"

#define FIRST_WAIT_SECONDS 0.5
#define MAX_WAIT_SECONDS 60

double
retry_plan(const Exchange *exchange, GError **cause, int retries)
{
    const char *advice = exchange_header(exchange, "x-should-retry");
    const double asked = fault_asked_wait(exchange);
    gboolean may_help = error_is(*cause, ERROR_PROVIDER_AWAY);

    if (advice != NULL && (!exchange_succeeded(exchange) || g_str_equal(advice, "false")))
        may_help = g_str_equal(advice, "true");
    if (may_help && asked > MAX_WAIT_SECONDS)
        error_set_hint(cause, "The server asks for a wait of %.0f s; try again after that.", asked);
    if (!may_help || retries >= MAX_RETRIES || exchange->is_timed_out || asked > MAX_WAIT_SECONDS)
        return -1;
    return asked >= 0 ? asked
                      : FIRST_WAIT_SECONDS * (1 << retries) * g_random_double_range(0.75, 1);
}
