#include "server/sign_in/provider.h"

#include "base/cancel.h"
#include "llm/http.h"
#include "server/sign_in/id_token.h"

#include <pthread.h>

#define CALL_SECONDS 15
#define USUAL_CACHE_SECONDS 3600
#define MAX_CACHE_SECONDS 86400
#define CHECK_ISSUER "Check oidc_issuer, and that the provider is running."

typedef struct {
    char *text;
    gint64 deadline;
} Cached;

struct Provider {
    char *issuer; /* without a last slash */
    char *name;
    char *redirect_uri;
    const char *client_id;
    const char *client_secret; /* optional */
    pthread_mutex_t lock;      /* over these two, and never held during a call */
    Cached discovery;
    Cached keys;
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Provider, provider_free)

static char *
without_last_slash(const char *url)
{
    return g_strndup(url, strlen(url) - g_str_has_suffix(url, "/"));
}

static gboolean
is_safe_url(const char *url, const char *issuer)
{
    g_autofree char *origin = http_origin(url);

    return origin != NULL && (g_str_has_prefix(origin, "https:") ||
                              (http_is_loopback(url) && http_is_loopback(issuer)));
}

Provider *
provider_new(const Server *server, GError **error)
{
    const AskdbConfig *config = server->config;
    g_autoptr(Provider) provider = g_new(Provider, 1);
    g_autofree char *callback = g_strconcat(server->origin, CALLBACK_PATH, NULL);
    g_autofree char *return_origin = NULL;

    *provider = (Provider){
        .issuer = without_last_slash(config_text(config, SETTING_OIDC_ISSUER) ?: GOOGLE_ISSUER),
        .redirect_uri = g_strdup(config_text(config, SETTING_GOOGLE_REDIRECT_URI) ?: callback),
        .client_id = config_text(config, SETTING_GOOGLE_CLIENT_ID),
        .client_secret = config_text(config, SETTING_GOOGLE_CLIENT_SECRET),
        .lock = PTHREAD_MUTEX_INITIALIZER,
    };
    return_origin = http_origin(provider->redirect_uri);
    if (g_str_equal(provider->issuer, GOOGLE_ISSUER))
        provider->name = g_strdup("Google");
    else
        g_uri_split_network(provider->issuer, G_URI_FLAGS_ENCODED, NULL, &provider->name, NULL,
                            NULL);
    if (!is_safe_url(provider->issuer, provider->issuer))
        fail(error, ERROR_CONFIG, "Write it as in https://login.example.com.",
             "oidc_issuer must be an HTTPS address, unless it is on this machine");
    else if (return_origin == NULL || !g_str_has_suffix(provider->redirect_uri, CALLBACK_PATH))
        fail(error, ERROR_CONFIG, "Correct it, or leave it unset and set public_url.",
             "GOOGLE_REDIRECT_URI must be an address that ends in " CALLBACK_PATH);
    else if (key_check_destination(config, SETTING_GOOGLE_CLIENT_SECRET, SETTING_OIDC_ISSUER,
                                   error))
        return g_steal_pointer(&provider);
    return NULL;
}

void
provider_free(Provider *provider)
{
    g_free(provider->issuer);
    g_free(provider->name);
    g_free(provider->redirect_uri);
    g_free(provider->discovery.text);
    g_free(provider->keys.text);
    g_free(provider);
}

const char *
provider_name(const Provider *provider)
{
    return provider->name;
}

const char *
provider_redirect_uri(const Provider *provider)
{
    return provider->redirect_uri;
}

static json_t *
call(const Request *request, Exchange *exchange, GError **error)
{
    const Caller caller = {.cancel = request->cancel};
    g_autoptr(json_t) reply = NULL;

    exchange->timeout_seconds = CALL_SECONDS;
    if (!http_send(&caller, exchange, error)) {
        error_set_hint(error, CHECK_ISSUER);
        return NULL;
    }
    reply = json_loads(exchange->body->str, 0, NULL);
    if (exchange_succeeded(exchange) && json_is_object(reply))
        return g_steal_pointer(&reply);
    fail(error, ERROR_CONFIG, "Check oidc_issuer, GOOGLE_CLIENT_ID and GOOGLE_CLIENT_SECRET.",
         "%s answered with status %ld and %.64s", exchange->url, exchange->status,
         member_string(reply, "error") ?: "no usable JSON");
    return NULL;
}

static double
seconds_to_keep(const Exchange *exchange)
{
    const char *control = exchange_header(exchange, "cache-control") ?: "";
    const char *age = strstr(control, "max-age=");

    if (strstr(control, "no-store") != NULL || strstr(control, "no-cache") != NULL)
        return 0;
    return age ? (double)MIN(g_ascii_strtoull(age + strlen("max-age="), NULL, 10),
                             MAX_CACHE_SECONDS)
               : USUAL_CACHE_SECONDS;
}

static json_t *
recall(Provider *provider, const Cached *cached)
{
    json_t *document;

    pthread_mutex_lock(&provider->lock);
    document = g_get_monotonic_time() < cached->deadline ? json_loads(cached->text, 0, NULL) : NULL;
    pthread_mutex_unlock(&provider->lock);
    return document;
}

static void
keep(Provider *provider, Cached *cached, const Exchange *exchange)
{
    pthread_mutex_lock(&provider->lock);
    g_free(cached->text);
    *cached = (Cached){g_strdup(exchange->body->str), deadline_after(seconds_to_keep(exchange))};
    pthread_mutex_unlock(&provider->lock);
}

static gboolean
check_discovery(const Provider *provider, const json_t *discovery, GError **error)
{
    static const char *const endpoints[] = {"authorization_endpoint", "token_endpoint", "jwks_uri"};
    g_autofree char *issuer = without_last_slash(member_text(discovery, "issuer"));

    if (!g_str_equal(issuer, provider->issuer))
        return fail(error, ERROR_CONFIG, CHECK_ISSUER, "the provider calls itself \"%.200s\"",
                    issuer);
    for (size_t i = 0; i < G_N_ELEMENTS(endpoints); i++) {
        if (!is_safe_url(member_text(discovery, endpoints[i]), issuer))
            return fail(error, ERROR_CONFIG, CHECK_ISSUER, "the provider has no HTTPS %s",
                        endpoints[i]);
    }
    return TRUE;
}

static json_t *
discover(const Request *request, GError **error)
{
    Provider *provider = request->server->accounts->provider;
    g_autofree char *url = g_strconcat(provider->issuer, "/.well-known/openid-configuration", NULL);
    g_auto(Exchange) exchange = {url};
    g_autoptr(json_t) discovery = recall(provider, &provider->discovery);

    if (discovery == NULL) {
        discovery = call(request, &exchange, error);
        if (discovery == NULL || !check_discovery(provider, discovery, error))
            return NULL;
        keep(provider, &provider->discovery, &exchange);
    }
    return g_steal_pointer(&discovery);
}

/* From name, value pairs, which end at the first NULL. */
static char *
write_form(const char *const *pairs)
{
    GString *form = g_string_new(NULL);

    for (; pairs[0] != NULL && pairs[1] != NULL; pairs += 2) {
        g_string_append_printf(form, "%s%s=", form->len > 0 ? "&" : "", pairs[0]);
        g_string_append_uri_escaped(form, pairs[1], NULL, FALSE);
    }
    return g_string_free(form, FALSE);
}

char *
provider_begin(const Request *request, const Visit *visit, GError **error)
{
    const Provider *provider = request->server->accounts->provider;
    g_autoptr(json_t) discovery = discover(request, error);
    const char *endpoint = member_string(discovery, "authorization_endpoint");
    g_autofree char *challenge = secret_sha256(visit->verifier);
    g_autofree char *query = write_form((const char *[]){
        "response_type", "code", "client_id", provider->client_id, "redirect_uri",
        provider->redirect_uri, "scope", "openid email", "state", visit->state, "nonce",
        visit->nonce, "code_challenge", challenge, "code_challenge_method", "S256", NULL});

    return endpoint ? g_strconcat(endpoint, strchr(endpoint, '?') ? "&" : "?", query, NULL) : NULL;
}

/* NULL where the secret goes in the form instead. */
static char *
write_basic_header(const Provider *provider, const json_t *discovery)
{
    const json_t *method;
    size_t i;
    g_autofree char *id = NULL;
    g_autofree char *secret = NULL;
    g_autofree char *pair = NULL;
    g_autofree char *encoded = NULL;

    json_array_foreach(json_object_get(discovery, "token_endpoint_auth_methods_supported"), i,
                       method)
    {
        if (g_strcmp0(json_string_value(method), "client_secret_post") == 0)
            return NULL;
    }
    if (provider->client_secret == NULL)
        return NULL;
    id = g_uri_escape_string(provider->client_id, NULL, FALSE);
    secret = g_uri_escape_string(provider->client_secret, NULL, FALSE);
    pair = g_strconcat(id, ":", secret, NULL);
    encoded = g_base64_encode((const guchar *)pair, strlen(pair));
    return g_strconcat("Authorization: Basic ", encoded, NULL);
}

static json_t *
redeem(const Request *request, const json_t *discovery, const Visit *visit, GError **error)
{
    const Provider *provider = request->server->accounts->provider;
    g_autofree char *basic = write_basic_header(provider, discovery);
    g_autofree char *form = write_form((const char *[]){
        "grant_type", "authorization_code", "code", member_text(request->parameters, "code"),
        "redirect_uri", provider->redirect_uri, "code_verifier", visit->verifier, "client_id",
        provider->client_id, "client_secret", basic ? NULL : provider->client_secret, NULL});
    g_autoptr(FILE) upload = fmemopen(form, strlen(form), "r");
    g_auto(Exchange) exchange = {
        member_text(discovery, "token_endpoint"),
        .headers = (const char *[]){"Content-Type: application/x-www-form-urlencoded", basic, NULL},
        .upload = upload, .upload_size = (gint64)strlen(form)};

    return call(request, &exchange, error);
}

static json_t *
check_id_token(const Request *request, const json_t *discovery, const char *token,
               const Visit *visit, GError **error)
{
    Provider *provider = request->server->accounts->provider;
    const Expected expected = {member_text(discovery, "issuer"), provider->client_id, visit->nonce};
    g_autoptr(json_t) known = recall(provider, &provider->keys);
    g_autoptr(GBytes) key = id_token_find_key(token, known);

    /* Keys rotate. Only the provider's own reply leads here, so nobody else can cause a fetch. */
    if (key == NULL) {
        g_auto(Exchange) exchange = {member_text(discovery, "jwks_uri")};
        g_autoptr(json_t) fresh = call(request, &exchange, error);

        if (fresh == NULL)
            return NULL;
        keep(provider, &provider->keys, &exchange);
        key = id_token_find_key(token, fresh);
    }
    return id_token_check(token, key, &expected, error);
}

/* A provider may keep the address out of the ID token. */
static gboolean
add_address(const Request *request, const json_t *discovery, const char *bearer, json_t *claims,
            GError **error)
{
    g_auto(Exchange) exchange = {member_text(discovery, "userinfo_endpoint"), bearer};
    g_autoptr(json_t) details = NULL;

    if (member_string(claims, "email") != NULL || strpbrk(bearer, "\r\n") != NULL ||
        !is_safe_url(exchange.url, member_text(discovery, "issuer")))
        return TRUE;
    details = call(request, &exchange, error);
    if (details == NULL)
        return FALSE;
    if (!g_str_equal(member_text(details, "sub"), member_text(claims, "sub")))
        return fail(error, ERROR_CONFIG, CHECK_ISSUER, "the provider described another user");
    json_object_del(claims, "email_verified");
    json_object_del(claims, "email");
    json_object_update_missing(claims, details);
    return TRUE;
}

json_t *
provider_finish(const Request *request, const Visit *visit, GError **error)
{
    g_autoptr(json_t) discovery = discover(request, error);
    const char *named = member_string(request->parameters, "iss");
    g_autoptr(json_t) grant = NULL;
    g_autoptr(json_t) claims = NULL;

    if (discovery == NULL)
        return NULL;
    if (named != NULL && !g_str_equal(named, member_text(discovery, "issuer"))) {
        fail(error, ERROR_CONFIG, CHECK_ISSUER, "the browser came back from another provider");
        return NULL;
    }
    grant = redeem(request, discovery, visit, error);
    if (grant != NULL)
        claims = check_id_token(request, discovery, member_text(grant, "id_token"), visit, error);
    if (claims == NULL ||
        !add_address(request, discovery, member_text(grant, "access_token"), claims, error))
        return NULL;
    json_object_set(claims, "iss", json_object_get(discovery, "issuer"));
    return g_steal_pointer(&claims);
}
