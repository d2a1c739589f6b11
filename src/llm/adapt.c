#include "llm/adapt.h"

#include "base/text.h"
#include "llm/history.h"
#include "llm/route.h"

static const struct {
    Extra extra;
    const char *sent;      /* in the request */
    const char *complaint; /* in the reply */
} EXTRAS[] = {
    {EXTRA_STREAM_OPTIONS, "\"stream_options\":", "stream_options"},
    {EXTRA_TEMPERATURE, "\"temperature\":", "temperature"},
    {EXTRA_CACHE_CONTROL, "\"cache_control\":", "cache_control"},
    {EXTRA_CACHE_KEY, "\"prompt_cache_key\":", "prompt_cache_key"},
    {EXTRA_INCLUDE, "\"include\":", "\"include"},
};
static const char *const SIGNATURE_MARKERS[] = {"signature", "bound to a different conversation",
                                                "invalid_encrypted_content", NULL};

static gboolean
drop_extra(Model *model, const Exchange *exchange, const Caller *caller)
{
    for (size_t i = 0; i < G_N_ELEMENTS(EXTRAS); i++) {
        if (!(model->extras & EXTRAS[i].extra) || strstr(exchange->json, EXTRAS[i].sent) == NULL ||
            !text_contains_ignoring_case(exchange->body->str, EXTRAS[i].complaint))
            continue;
        model->extras &= ~EXTRAS[i].extra;
        if (EXTRAS[i].extra == EXTRA_TEMPERATURE)
            event_send_text(caller, ASKDB_EVENT_NOTICE,
                            "The model refuses that temperature, so it uses its own.");
        return TRUE;
    }
    return FALSE;
}

gboolean
adapt_to_rejection(Model *model, const ModelRequest *request, const Exchange *exchange,
                   const Caller *caller)
{
    const char *complaint = exchange->body->str;

    if (route_is_missing(exchange))
        return route_try_next(model) ||
               (model->provider->may_be_compatible && !route_is_provider_s_own(model) &&
                route_change_protocol(model, &CHAT_COMPLETIONS));
    if (exchange->status != 400 && exchange->status != 422)
        return FALSE;
    /* A malformed call is quoted back, and could hold any of these words. */
    if (strstr(complaint, "failed_generation") != NULL)
        return FALSE;
    /* OpenAI's newest models take tools only there. */
    if (model->protocol == &CHAT_COMPLETIONS && strstr(complaint, "/v1/responses") != NULL)
        return route_change_protocol(model, &OPENAI_RESPONSES);
    return (text_contains_any(complaint, SIGNATURE_MARKERS) && history_drop_reasoning(request)) ||
           drop_extra(model, exchange, caller);
}
