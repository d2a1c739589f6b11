#include "server/sign_in/codes.h"

#include "server/sign_in/mailer.h"
#include "server/sign_in/passes.h"
#include "server/sign_in/throttle.h"
#include "server/state/state.h"

#include <sodium.h>

#define CODE_COUNT 1000000
#define CODE_SECONDS (CODE_MINUTES * 60)
#define DAY 86400

static const Throttle SENDS_BY_CLIENT = {"codes for your network address", 100, CODE_SECONDS};
static const Throttle SENDS = {"codes for that address", 5, CODE_SECONDS};
static const Throttle GUESSES_BY_CLIENT = {"wrong codes from your network address", 100,
                                           CODE_SECONDS};
static const Throttle GUESSES = {"wrong codes for that address", 5, CODE_SECONDS};
static const Throttle DAILY_GUESSES = {"wrong codes for that address today", 20, DAY};

/* On NULL it has replied. */
static char *
read_address(Request *request)
{
    char *address = address_read(member_text(request->json, "email"));

    if (address == NULL)
        respond_invalid(request, "body", "email", "is not a mail address");
    return address;
}

static char *
code_key(const Server *server, const char *address)
{
    g_autofree char *hash = passes_keyed_hash(server->accounts->passes, address);

    return g_strconcat("code ", hash, NULL);
}

/* Without a key, a million tries would undo the hash. */
static char *
hash_code(const Server *server, const char *address, const char *code)
{
    g_autofree char *text = g_strconcat(address, " ", code, NULL);

    return passes_keyed_hash(server->accounts->passes, text);
}

static gboolean
may_enter(const Server *server, const char *address)
{
    return people_include(server->accounts->allowed,
                          &(Person){address, address, address_domain(address)});
}

static gboolean
issue_code(const Server *server, const char *address, GError **error)
{
    g_autofree char *code = g_strdup_printf("%06u", randombytes_uniform(CODE_COUNT));
    g_autofree char *key = code_key(server, address);
    g_autofree char *hash = hash_code(server, address, code);

    if (!state_set(server->state, key, hash, CODE_SECONDS, error))
        return FALSE;
    if (may_enter(server, address))
        mailer_send_code(server->accounts->mailer, address, code);
    return TRUE;
}

void
codes_serve_send(Request *request)
{
    g_autofree char *address = read_address(request);
    g_autoptr(GError) error = NULL;

    if (address == NULL || !throttle_admit(request, &SENDS_BY_CLIENT, NULL) ||
        !throttle_admit(request, &SENDS, address))
        return;
    if (issue_code(request->server, address, &error))
        respond_json(request, HTTP_OK,
                     json_pack("{ss si}", "message",
                               "If that address may sign in here, a code is on its way.",
                               "expires_in", CODE_SECONDS));
    else
        respond_error(request, error);
}

/* A slip leaves the code in place. Of two who bring the right one, only one takes it. */
static gboolean
spend_code(const Request *request, const char *address, GError **error)
{
    const json_t *given = json_object_get(request->json, "otp");
    g_autofree char *code = json_is_integer(given)
                                ? g_strdup_printf("%06lld", json_integer_value(given))
                                : g_strstrip(g_strdup(member_text(request->json, "otp")));
    g_autofree char *key = code_key(request->server, address);
    g_autofree char *hash = hash_code(request->server, address, code);
    g_autofree char *kept = state_get(request->server->state, key, error);
    g_autofree char *taken =
        secret_equal(kept, hash) ? state_take(request->server->state, key, error) : NULL;

    return secret_equal(taken, hash);
}

static json_t *
grant(const Request *request, const char *address, GError **error)
{
    g_autofree char *name = g_strstrip(g_strconcat(member_text(request->json, "first_name"), " ",
                                                   member_text(request->json, "last_name"), NULL));

    throttle_forgive(request, &GUESSES_BY_CLIENT, NULL);
    throttle_forgive(request, &GUESSES, address);
    throttle_forgive(request, &DAILY_GUESSES, address);
    return passes_grant(request,
                        &(Person){address, address, address_domain(address), name[0] ? name : NULL},
                        error);
}

void
codes_serve_sign_in(Request *request)
{
    g_autofree char *address = read_address(request);
    g_autoptr(GError) error = NULL;
    json_t *pair = NULL;

    /* Counted before it is compared, so that guesses sent at once gain nothing. */
    if (address == NULL || !throttle_admit(request, &GUESSES_BY_CLIENT, NULL) ||
        !throttle_admit(request, &GUESSES, address) ||
        !throttle_admit(request, &DAILY_GUESSES, address))
        return;
    if (spend_code(request, address, &error) && may_enter(request->server, address))
        pair = grant(request, address, &error);
    if (pair != NULL)
        respond_json(request, HTTP_OK, pair);
    else if (error != NULL)
        respond_error(request, error);
    else
        respond_unauthorized(request, "Use the newest code, or ask for another.",
                             "that code is wrong, used or too old");
}
