#include "llm/faults.h"

#include "base/text.h"
#include "llm/redact.h"
#include "llm/wire.h"

static const char *const CONTEXT_MARKERS[] = {"context_length_exceeded",
                                              "maximum context length",
                                              "exceeds the context",
                                              "exceed the configured limit",
                                              "exceed_context_size_error",
                                              "reduce the length of the messages",
                                              "prompt is too long",
                                              "exceeds the maximum number of tokens",
                                              "longer than the context",
                                              "request too large",
                                              "request_too_large",
                                              "exceed context limit",
                                              NULL};
/* Gemini says "quota" of its per-minute limits too, so only its quota's id tells them apart. */
static const char *const QUOTA_MARKERS[] = {"insufficient_quota",
                                            "credit_balance_exhausted",
                                            "spend_limit_exceeded",
                                            "spend_limit_reached",
                                            "usage_limit_exceeded",
                                            "billing_error",
                                            "credit balance is too low",
                                            "specified API usage limits",
                                            "blocked_api_access",
                                            "PerDay",
                                            NULL};
static const char *const KEY_MARKERS[] = {"invalid_api_key", "API_KEY_INVALID", "API key not valid",
                                          "authentication_error", NULL};
static const char *const MODEL_MARKERS[] = {"model_not_found",   "model_decommissioned",
                                            "model is required", "provide a model",
                                            "model not exist",   "DeploymentNotFound",
                                            "model name",        "invalid model",
                                            "unknown model",     NULL};
static const char *const FILTER_MARKERS[] = {"\"content_filter\"", "invalid_prompt",
                                             "policy_violation", "bio_policy", NULL};
static const char *const FINAL_MARKERS[] = {"invalid_request", "permission_error", "data_residency",
                                            NULL};
static const char *const SLIP_MARKERS[] = {"tool_use_failed", "output_parse_failed", NULL};
static const char *const NO_TOOLS_MARKERS[] = {"does not support tools", "enable-auto-tool-choice",
                                               "requires --jinja",       "support tool use",
                                               "/v1/responses",          NULL};

static char *
describe(const Model *model, const json_t *body, const char *raw)
{
    const json_t *inner = json_object_get(body, "error");
    const char *const candidates[] = {member_string(inner, "message"), json_string_value(inner),
                                      member_string(body, "message"), member_string(body, "detail"),
                                      raw};
    const char *const *found = candidates;

    while (*found == NULL)
        found++;
    return redact_for_message(model, *found);
}

static gboolean
fail_key(const Model *model, const char *detail, GError **error)
{
    fail(error, ERROR_CONFIG, NULL, "%s %s: %s", model->origin,
         model->key ? "rejected the key" : "wants a key", detail);
    if (model->is_key_withheld)
        error_set_hint(error,
                       "%s was not sent, because a file in this folder named that address. To "
                       "agree, pass it with --base-url, or name the file with --config.",
                       model->key_variable);
    else if (model->key_variable != NULL)
        error_set_hint(error, "Set %s to a valid key for that server.", model->key_variable);
    else
        error_set_hint(error, "Check who may use that server.");
    return FALSE;
}

gboolean
fault_context(const char *detail, GError **error)
{
    return fail(error, ERROR_CONTEXT,
                "Use a model with a larger context and set context_tokens to its size, or ask a "
                "database with fewer tables.",
                "the prompt does not fit the model's context: %s", detail);
}

gboolean
fault_bad_call(const char *detail, const char *output, GError **error)
{
    g_autofree char *shown = text_clip_line(output ? output : "", MAX_DETAIL_CHARACTERS);

    return fail(error, ERROR_MODEL_SLIP, "Call the tool again, with valid JSON arguments.",
                "the tool call was malformed: %s%s%s", detail, *shown ? " " : "", shown);
}

static gboolean
fail_ended(const Model *model, const char *how, const char *reason, GError **error)
{
    g_autofree char *shown = redact_for_message(model, reason);

    return fail(error, ERROR_PROVIDER, "Put the question another way, or use another model.",
                "%s stopped the reply: %s", how, shown);
}

gboolean
fault_filtered(const Model *model, const char *reason, GError **error)
{
    return fail_ended(model, "the provider's content filter", reason, error);
}

gboolean
fault_stopped(const Model *model, const char *reason, GError **error)
{
    return fail_ended(model, model->origin, reason, error);
}

static gboolean
fail_model(const Model *model, const char *detail, GError **error)
{
    const char *fallback = model->provider->default_model;
    const gboolean has_example = fallback != NULL && g_strcmp0(fallback, model->name) != 0;

    if (model->name == NULL)
        fail(error, ERROR_CONFIG, NULL, "%s needs a model's name: %s", model->origin, detail);
    else
        fail(error, ERROR_CONFIG, NULL, "%s does not have model \"%s\": %s", model->origin,
             model->name, detail);
    if (model->provider->has_deployments)
        error_set_hint(error, "Give --model the name of your deployment, not of its model. "
                              "Azure's portal lists it under Deployments.");
    else
        error_set_hint(error,
                       "Choose one with --model or ASKDB_MODEL%s%s. \"askdb doctor\" lists the "
                       "server's models.",
                       has_example ? ", or give none for " : "", has_example ? fallback : "");
    return FALSE;
}

static gboolean
fail_route(const Model *model, long status, const char *detail, GError **error)
{
    return fail(error, ERROR_CONFIG,
                "Check --provider, --model, and the base URL, which often ends in /v1.",
                "%s has no such model or route (HTTP %ld): %s", model->origin, status, detail);
}

static gboolean
is_context_overflow(long status, const char *raw)
{
    return status == 413 || text_contains_any(raw, CONTEXT_MARKERS) ||
           (text_contains_ignoring_case(raw, "input token count") &&
            text_contains_ignoring_case(raw, "exceeds the maximum"));
}

/* @status is 0 for an error in a stream that names none. */
static gboolean
classify(const Model *model, long status, const json_t *body, const char *raw, GError **error)
{
    g_autofree char *detail = describe(model, body, raw);

    if (text_contains_any(raw, SLIP_MARKERS))
        return fault_bad_call(
            detail, member_string(json_object_get(body, "error"), "failed_generation"), error);
    if (is_context_overflow(status, raw))
        return fault_context(detail, error);
    if (status == 402 || text_contains_any(raw, QUOTA_MARKERS))
        return fail(error, ERROR_NOT_SERVED, "Add credit to the account, or use --provider local.",
                    "the account at %s has no quota left: %s", model->origin, detail);
    /* OpenAI answers 403 for a model that the project may not use. */
    if (status != 401 && status != 429 && status < 500 && text_contains_any(raw, MODEL_MARKERS))
        return fail_model(model, detail, error);
    if (status == 401 || (status == 403 && !text_contains_ignoring_case(raw, "moderation")) ||
        text_contains_any(raw, KEY_MARKERS))
        return fail_key(model, detail, error);
    if (status != 429 && text_contains_any(raw, NO_TOOLS_MARKERS))
        return fail(error, ERROR_CONFIG, "Use --mode direct, which needs no tool calls.",
                    "the model at %s cannot call tools: %s", model->origin, detail);
    if (status == 404 && model->name != NULL && strstr(raw, model->name) != NULL &&
        text_contains_ignoring_case(raw, "model"))
        return fail_model(model, detail, error);
    if (status == 404 || status == 405 || status / 100 == 3)
        return fail_route(model, status, detail, error);
    if (text_contains_any(raw, FILTER_MARKERS))
        return fault_filtered(model, detail, error);
    if (status == 408 || status == 409 || status == 429 || status >= 500 ||
        (status == 0 && !text_contains_any(raw, FINAL_MARKERS)))
        return fail(error, ERROR_PROVIDER_AWAY, "Wait a little, then try again.",
                    "the model at %s is %s: %s", model->origin,
                    status == 429 ? "limiting the rate of requests" : "not available", detail);
    return fail(error, ERROR_NOT_SERVED,
                "Check the model's name and settings against that message.",
                "%s refused the request: %s", model->origin, detail);
}

gboolean
fault_from_reply(const Model *model, const Exchange *exchange, GError **error)
{
    g_autoptr(json_t) body = json_loads(exchange->body->str, 0, NULL);
    g_autofree char *bare = g_strdup_printf("HTTP %ld", exchange->status);

    return classify(model, exchange->status, json_is_array(body) ? json_array_get(body, 0) : body,
                    text_is_blank(exchange->body->str) ? bare : exchange->body->str, error);
}

gboolean
fault_from_stream(const Model *model, const json_t *message, GError **error)
{
    const json_t *inner = json_object_get(message, "error");
    const gint64 status = MAX(member_integer(inner, "code"), member_integer(inner, "status_code"));
    g_autofree char *raw = dump_json(message);

    return classify(model, status >= 400 && status < 600 ? status : 0, message, raw, error);
}

gboolean
fault_cut_off(const Model *model, GError **error)
{
    return fail(error, ERROR_PROVIDER_AWAY, "Try again; if it goes on, check that server.",
                "the reply from %s was cut off before its end", model->origin);
}

gboolean
fault_is_about_access(const Exchange *exchange)
{
    return exchange->status == 401 || exchange->status == 403 || exchange->status == 429 ||
           (exchange->status >= 500 && exchange->status != 501) ||
           (exchange->status == 400 && text_contains_any(exchange->body->str, KEY_MARKERS));
}

double
fault_asked_wait(const Exchange *exchange)
{
    const double in_header = http_retry_after(exchange);
    g_autoptr(json_t) body = in_header < 0 ? json_loads(exchange->body->str, 0, NULL) : NULL;
    const json_t *details = json_object_get(
        json_object_get(json_is_array(body) ? json_array_get(body, 0) : body, "error"), "details");

    for (size_t i = 0; i < json_array_size(details); i++) {
        const char *delay = member_string(json_array_get(details, i), "retryDelay");

        if (delay != NULL && g_ascii_isdigit(*delay))
            return g_ascii_strtod(delay, NULL);
    }
    return in_header;
}

json_t *
parse_stream_message(const Model *model, const char *text, GError **error)
{
    g_autoptr(json_t) message = json_loads(text, 0, NULL);
    const json_t *problem = json_object_get(message, "error");

    if (!json_is_object(message)) {
        fail(error, ERROR_PROVIDER_AWAY, "Try again; if it goes on, check that server.",
             "the reply from %s was cut off or is not valid JSON", model->origin);
        return NULL;
    }
    if (json_is_object(problem) || json_is_string(problem) ||
        member_is(message, "object", "error") || member_is(message, "type", "error")) {
        fault_from_stream(model, message, error);
        return NULL;
    }
    return g_steal_pointer(&message);
}
