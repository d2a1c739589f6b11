#include "llm/faults.h"

#include "base/text.h"

#define MAX_DETAIL_CHARACTERS 400
#define MIN_KEY_RUN 6
#define MIN_REAL_KEY_BYTES 20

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
                                              NULL};
static const char *const QUOTA_MARKERS[] = {"insufficient_quota", "credit_balance_exhausted",
                                            "spend_limit_exceeded", "usage_limit_exceeded", NULL};
static const char *const KEY_MARKERS[] = {"invalid_api_key", "API_KEY_INVALID", NULL};
static const char *const MODEL_MARKERS[] = {"model_not_found",   "model_decommissioned",
                                            "model is required", "provide a model",
                                            "model not exist",   NULL};
static const char *const NO_TOOLS_MARKERS[] = {"does not support tools", "enable-auto-tool-choice",
                                               "requires --jinja",       "support tool use",
                                               "/v1/responses",          NULL};

/* Servers quote the key that they reject, whole or with its middle starred out. A short
 * one is sought only whole, since placeholders such as "no-key-required" hold plain words. */
static void
hide_secret(GString *text, const char *secret)
{
    const size_t length = secret ? strlen(secret) : 0;
    const size_t min_run = length >= MIN_REAL_KEY_BYTES ? MIN_KEY_RUN : length;

    for (size_t at = 0; length > 0 && at < text->len; at++) {
        size_t run = 0;

        while (at + run < text->len && memmem(secret, length, text->str + at, run + 1) != NULL)
            run++;
        if (run < min_run ||
            (run < MIN_KEY_RUN && (g_ascii_isalnum(text->str[at + run]) ||
                                   (at > 0 && g_ascii_isalnum(text->str[at - 1])))))
            continue;
        g_string_insert(g_string_erase(text, (gssize)at, (gssize)run), (gssize)at, "[key]");
        at += strlen("[key]") - 1;
    }
}

static char *
describe(const Model *model, const json_t *body, const char *raw)
{
    const json_t *inner = json_object_get(body, "error");
    const char *const candidates[] = {member_string(inner, "message"), json_string_value(inner),
                                      member_string(body, "message"), member_string(body, "detail"),
                                      raw};
    const char *const *found = candidates;
    g_autofree char *valid = NULL;
    g_autofree char *password = NULL;
    g_autoptr(GString) text = NULL;

    while (*found == NULL)
        found++;
    text = g_string_new_len(*found, (gssize)strnlen(*found, (size_t)MAX_DETAIL_CHARACTERS * 32));
    g_uri_split_with_user(model->base_url, G_URI_FLAGS_HAS_PASSWORD, NULL, NULL, &password, NULL,
                          NULL, NULL, NULL, NULL, NULL, NULL);
    hide_secret(text, model->key);
    hide_secret(text, password);
    hide_secret(text, strchr(model->base_url, '?'));
    valid = g_utf8_make_valid(text->str, -1);
    return g_strstrip(text_clip_line(valid, MAX_DETAIL_CHARACTERS));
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

/* @status is 0 for an error in a stream that names none. */
static gboolean
classify(const Model *model, long status, const json_t *body, const char *raw, GError **error)
{
    g_autofree char *detail = describe(model, body, raw);

    if (strstr(raw, "tool_use_failed") != NULL) {
        const char *output = member_string(json_object_get(body, "error"), "failed_generation");
        g_autofree char *shown = text_clip_line(output ? output : "", MAX_DETAIL_CHARACTERS);

        return fail(error, ERROR_MODEL_SLIP, "Call the tool again, with valid JSON arguments.",
                    "the tool call was malformed: %s %s", detail, shown);
    }
    if (status == 413 || text_contains_any(raw, CONTEXT_MARKERS))
        return fault_context(detail, error);
    if (status == 402 || text_contains_any(raw, QUOTA_MARKERS))
        return fail(error, ERROR_PROVIDER, "Add credit to the account, or use --provider local.",
                    "the account at %s has no quota left: %s", model->origin, detail);
    if (status == 401 || (status == 403 && !text_contains_ignoring_case(raw, "moderation")) ||
        text_contains_any(raw, KEY_MARKERS))
        return fail_key(model, detail, error);
    if (status != 429 && text_contains_any(raw, NO_TOOLS_MARKERS))
        return fail(error, ERROR_CONFIG, "Use --mode direct, which needs no tool calls.",
                    "the model at %s cannot call tools: %s", model->origin, detail);
    if (status == 404 || status == 405 || status / 100 == 3 ||
        text_contains_any(raw, MODEL_MARKERS))
        return fail(error, ERROR_CONFIG,
                    "Check --model, and the base URL, which often ends in /v1. "
                    "\"askdb doctor\" lists the server's models.",
                    "%s has no such model or route (HTTP %ld): %s", model->origin, status, detail);
    if (status == 408 || status == 409 || status == 429 || status >= 500 ||
        (status == 0 && strstr(raw, "invalid_request") == NULL))
        return fail(error, ERROR_PROVIDER_AWAY, "Wait a little, then try again.",
                    "the model at %s is %s: %s", model->origin,
                    status == 429 ? "limiting the rate of requests" : "not available", detail);
    return fail(error, ERROR_PROVIDER, "Check the model's name and settings against that message.",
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
        g_strcmp0(member_string(message, "object"), "error") == 0) {
        fault_from_stream(model, message, error);
        return NULL;
    }
    return g_steal_pointer(&message);
}
