#include "server/sign_in/visits.h"

#include "llm/http.h"
#include "server/monitor.h"
#include "server/sign_in/id_token.h"
#include "server/sign_in/passes.h"
#include "server/sign_in/provider.h"
#include "server/sign_in/throttle.h"
#include "server/state/state.h"

#define VISIT_SECONDS 600

static const Throttle VISITS = {"sign-ins from your network address", 1000, VISIT_SECONDS};

static gboolean
is_https(const Request *request)
{
    return g_str_has_prefix(provider_redirect_uri(request->server->accounts->provider), "https:");
}

/* The prefix keeps a neighbouring host from planting it. */
static const char *
cookie_name(const Request *request)
{
    return is_https(request) ? "__Host-askdb_visit" : "askdb_visit";
}

static void
set_cookie(Request *request, const char *value, int seconds)
{
    g_autofree char *cookie =
        g_strdup_printf("%s=%s; Max-Age=%d; Path=/; HttpOnly; SameSite=Lax%s", cookie_name(request),
                        value, seconds, is_https(request) ? "; Secure" : "");

    respond_header(request, "Set-Cookie", cookie);
}

static void
redirect(Request *request, const char *start, const char *rest)
{
    g_autofree char *location = g_strconcat(start, rest, NULL);

    respond_header(request, "Location", location);
    respond_header(request, "Cache-Control", "no-store");
    respond_header(request, "Referrer-Policy", "no-referrer");
    respond_empty(request, HTTP_FOUND);
}

/* The page gets only a name, so that a link cannot put words on it. */
static void
turn_back(Request *request, const char *name, const GError *error)
{
    g_autofree char *cause = error ? g_utf8_make_valid(error->message, -1) : NULL;

    monitor_log(request->server->monitor, "sign_in_failed",
                json_pack("{ss ss ss* ss*}", "request_id", request->id, "error", name, "cause",
                          cause, "hint", error ? error_hint(error) : NULL));
    redirect(request, "/#sign_in_error=", name);
}

/* A cookie that is set at 127.0.0.1 does not come back to localhost. A proxy may change Host, so
 * the browser is moved only once. */
static gboolean
move_to_return_host(Request *request)
{
    g_autofree char *origin =
        http_origin(provider_redirect_uri(request->server->accounts->provider));

    if (request_text(request, "moved") != NULL ||
        g_ascii_strcasecmp(strstr(origin, "://") + strlen("://"),
                           request_header(request, "host")) == 0)
        return FALSE;
    redirect(request, origin, LOGIN_PATH "?moved=1");
    return TRUE;
}

static char *
visit_key(const char *state)
{
    return g_strconcat("visit ", state, NULL);
}

void
visits_serve_login(Request *request)
{
    /* The state is seen in addresses, and the cookie cannot be worked out from it. */
    g_autofree char *cookie = secret_new();
    g_autofree char *state = secret_sha256(cookie);
    g_autofree char *nonce = secret_new();
    g_autofree char *verifier = secret_new();
    g_autofree char *key = visit_key(state);
    g_autofree char *kept = g_strconcat(nonce, " ", verifier, NULL);
    g_autofree char *url = NULL;
    g_autoptr(GError) error = NULL;

    if (move_to_return_host(request) || !throttle_admit(request, &VISITS, NULL))
        return;
    url = provider_begin(request, &(Visit){state, nonce, verifier}, &error);
    if (url == NULL || !state_set(request->server->state, key, kept, VISIT_SECONDS, &error)) {
        turn_back(request, "failed", error);
        return;
    }
    set_cookie(request, cookie, VISIT_SECONDS);
    redirect(request, url, "");
}

/* An account is named after its first address, so that a mailed code leads to it too. It follows
 * the provider's subject to a new address, and whoever is given the old one gets another. */
static char *
find_account(const Server *server, const json_t *claims, const char *address, GError **error)
{
    static const char insert[] = "INSERT INTO askdb_identities (issuer, subject, owner) "
                                 "VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";
    const char *issuer = member_text(claims, "iss");
    const char *subject = member_text(claims, "sub");
    g_autofree char *digest = secret_sha256(subject);
    g_autofree char *another = g_strdup_printf("%s~%.12s", address, digest);
    const Statement statements[] = {
        {insert, {issuer, subject, address}},
        {insert, {issuer, subject, another}},
        {"SELECT owner FROM askdb_identities WHERE issuer = $1 AND subject = $2",
         {issuer, subject}},
    };
    g_autoptr(AskdbQuery) found =
        store_write(server->store, statements, G_N_ELEMENTS(statements), error);

    return found && !result_is_empty(found) ? g_strdup(result_value(found, 0, 0)->text) : NULL;
}

static json_t *
admit(const Request *request, const Visit *visit, GError **error)
{
    g_autoptr(json_t) claims = provider_finish(request, visit, error);
    g_autofree char *domain = NULL;
    g_autofree char *address =
        claims ? id_token_address(claims, member_text(claims, "iss"), &domain, error) : NULL;
    g_autofree char *user = NULL;
    Person person = {NULL, address, domain};

    if (address == NULL)
        return NULL;
    if (!people_include(request->server->accounts->allowed, &person)) {
        fail(error, ERROR_REFUSED, "Add the address or its domain.", "\"%s\" is not in allow_users",
             address);
        return NULL;
    }
    person.user = user = find_account(request->server, claims, address, error);
    return user ? passes_grant(request, &person, error) : NULL;
}

/* Its nonce and verifier, if this browser began it. */
static GStrv
take_visit(Request *request, GError **error)
{
    g_autofree char *cookie = request_cookie(request, cookie_name(request));
    g_autofree char *state = cookie ? secret_sha256(cookie) : NULL;
    g_autofree char *key = NULL;
    g_autofree char *kept = NULL;

    if (!secret_equal(state, request_text(request, "state")))
        return NULL;
    key = visit_key(state);
    kept = state_take(request->server->state, key, error);
    set_cookie(request, "", 0);
    return kept ? g_strsplit(kept, " ", 2) : NULL;
}

void
visits_serve_callback(Request *request)
{
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) kept = take_visit(request, &error);
    const char *refusal = request_text(request, "error");
    g_autoptr(json_t) pair = NULL;

    if (kept == NULL) {
        turn_back(request, error ? "failed" : "expired", error);
        return;
    }
    if (refusal != NULL) {
        fail(&error, ERROR_CONFIG, "If it goes on, check the client at the provider.",
             "the provider answered %.64s", refusal);
        turn_back(request, g_str_equal(refusal, "access_denied") ? "denied" : "failed", error);
        return;
    }
    pair = admit(request, &(Visit){NULL, kept[0], kept[1]}, &error);
    if (pair != NULL)
        redirect(request, "/#refresh_token=", member_text(pair, "refresh_token"));
    else
        turn_back(request, error_is(error, ERROR_REFUSED) ? "not_allowed" : "failed", error);
}
