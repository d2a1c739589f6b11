#include "server/sign_in/accounts.h"

#include "server/exposure.h"
#include "server/monitor.h"
#include "server/sign_in/mailer.h"
#include "server/sign_in/passes.h"
#include "server/sign_in/provider.h"
#include "server/sign_in/proxies.h"

#include <sodium.h>

#define LEAST_TOKEN_LENGTH 16

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Accounts, accounts_free)

static gboolean
is_sign_in_off(const Server *server)
{
    return config_is(server->config, SETTING_NO_SIGN_IN, "true");
}

static gboolean
check_exposure(const Server *server, gboolean is_team, GError **error)
{
    if (is_sign_in_off(server) && is_team)
        return fail(error, ERROR_CONFIG, "Remove one of them.",
                    "no_sign_in cannot be used with allow_users");
    if (exposure_is_private(server))
        return TRUE;
    if (is_sign_in_off(server))
        return fail(error, ERROR_CONFIG,
                    "Listen on 127.0.0.1 with no public_url or allow_hosts, or use ASKDB_TOKEN.",
                    "no_sign_in holds on loopback only");
    return key_check_strength(server->config, SETTING_TOKEN, LEAST_TOKEN_LENGTH, error);
}

static gboolean
set_up_team(Accounts *accounts, const Server *server, GError **error)
{
    const AskdbConfig *config = server->config;
    const gboolean has_mail = config_text(config, SETTING_MAIL_SERVER) != NULL;
    const gboolean has_provider = config_text(config, SETTING_GOOGLE_CLIENT_ID) != NULL;

    if (!has_mail && !has_provider)
        return fail(error, ERROR_CONFIG, "Set MAIL_SERVER or GOOGLE_CLIENT_ID: docs/sign-in.md.",
                    "allow_users is set, but its users have no way to sign in");
    accounts->passes = passes_new(config, accounts->root_key, error);
    if (accounts->passes == NULL)
        return FALSE;
    accounts->provider = has_provider ? provider_new(server, error) : NULL;
    if (has_provider && accounts->provider == NULL)
        return FALSE;
    accounts->mailer = has_mail ? mailer_new(server, error) : NULL;
    return !has_mail || accounts->mailer != NULL;
}

static void
warn(const Server *server, const char *message)
{
    monitor_log(server->monitor, "warning", json_pack("{ss}", "message", message));
}

static void
warn_of_gaps(const Server *server, gboolean is_team)
{
    const AskdbConfig *config = server->config;
    const char *public_url = config_text(config, SETTING_PUBLIC_URL);
    g_autofree char *found = exposure_list_found(config);
    g_autofree char *taken =
        g_strconcat("Taken from a file in the working folder: ", found, ".", NULL);
    g_autofree char *path = NULL;

    if (found != NULL)
        warn(server, taken);
    if (public_url != NULL &&
        g_uri_split(public_url, G_URI_FLAGS_ENCODED, NULL, NULL, NULL, NULL, &path, NULL, NULL,
                    NULL) &&
        strlen(path) > 1)
        warn(server,
             "The path in public_url is not used: the page and sign-in need a host's root.");
    if (!is_team && (config_text(config, SETTING_MAIL_SERVER) != NULL ||
                     config_text(config, SETTING_GOOGLE_CLIENT_ID) != NULL))
        warn(server, "Nobody can sign in by mail or through a provider until allow_users is set.");
    if (config_text(config, SETTING_REDIS_URL) && !config_text(config, SETTING_SECRET_KEY))
        warn(server, "Without ASKDB_SECRET_KEY, replicas on other machines have other keys.");
}

Accounts *
accounts_new(const Server *server, GError **error)
{
    const AskdbConfig *config = server->config;
    g_autoptr(Accounts) accounts = g_new0(Accounts, 1);
    gboolean is_team;

    if (sodium_init() < 0) {
        fail(error, ERROR_FAILED, "Check that /dev/urandom can be read.",
             "could not start libsodium");
        return NULL;
    }
    accounts->allowed = people_read_list(config, SETTING_ALLOW_USERS, error);
    accounts->verifiers =
        accounts->allowed ? people_read_list(config, SETTING_ALLOW_VERIFY, error) : NULL;
    accounts->proxies =
        accounts->verifiers ? host_rules_read(config, SETTING_TRUSTED_PROXIES, error) : NULL;
    if (accounts->proxies == NULL)
        return NULL;
    is_team = accounts->allowed[0] != NULL;
    if (!check_exposure(server, is_team, error) ||
        !key_load_root(config, accounts->root_key, error) ||
        (is_team && !set_up_team(accounts, server, error)))
        return NULL;
    warn_of_gaps(server, is_team);
    accounts->token = g_strdup(config_text(config, SETTING_TOKEN));
    if (accounts->token == NULL && !is_team && !is_sign_in_off(server))
        accounts->token = secret_new();
    return g_steal_pointer(&accounts);
}

void
accounts_free(Accounts *accounts)
{
    g_clear_pointer(&accounts->mailer, mailer_free);
    g_clear_pointer(&accounts->provider, provider_free);
    g_clear_pointer(&accounts->passes, passes_free);
    g_strfreev(accounts->allowed);
    g_strfreev(accounts->verifiers);
    g_clear_pointer(&accounts->proxies, g_array_unref);
    g_free(accounts->token);
    g_free(accounts);
}

char *
accounts_link(const Server *server)
{
    const char *fresh = config_text(server->config, SETTING_TOKEN) ? NULL : server->accounts->token;

    /* A browser keeps the fragment to itself. */
    return g_strconcat(server->origin, fresh ? "/#token=" : "/", fresh, NULL);
}

void
accounts_derive_key(const Server *server, const char *purpose, guint8 *out, size_t length)
{
    key_derive(server->accounts->root_key, purpose, out, length);
}

gboolean
respond_unauthorized(Request *request, const char *hint, const char *message)
{
    respond_header(request, "WWW-Authenticate", "Bearer");
    return respond_problem(request, HTTP_UNAUTHORIZED, "unauthorized", hint, "%s", message);
}

const char *
request_bearer(const Request *request)
{
    const char *given = request_header(request, "authorization");

    if (given == NULL || g_ascii_strncasecmp(given, "Bearer ", strlen("Bearer ")) != 0)
        return "";
    given += strlen("Bearer");
    return given + strspn(given, " ");
}

char *
accounts_identify(Request *request)
{
    const Accounts *accounts = request->server->accounts;
    const gboolean is_off = is_sign_in_off(request->server);
    g_autoptr(json_t) claims = NULL;

    if (secret_equal(request_bearer(request), accounts->token) ||
        (is_off && !proxies_have_passed(request)))
        return g_strdup("");
    if (accounts->passes != NULL)
        claims = passes_check_access(request);
    else if (is_off)
        respond_unauthorized(request, "The operator can set ASKDB_TOKEN for such clients.",
                             "no_sign_in does not hold for a request through a proxy");
    else
        respond_unauthorized(request,
                             "Send ASKDB_TOKEN, or the token in the link that askdb printed, as a "
                             "bearer token.",
                             "you are not signed in");
    return g_strdup(member_string(claims, "sub"));
}

gboolean
accounts_may_verify(const Request *request)
{
    g_autoptr(json_t) claims = request->user[0] != '\0' ? passes_claims(request) : NULL;
    const Person person = passes_person(claims);

    return request->user[0] == '\0' ||
           people_include(request->server->accounts->verifiers, &person);
}
