#include "server/sign_in/passes.h"

#include "server/monitor.h"
#include "server/sign_in/proxies.h"
#include "server/sign_in/signed.h"
#include "server/state/state.h"

#include <math.h>
#include <sodium.h>

#define MINUTE 60
#define DAY 86400
#define MAX_LIFE_DAYS 366
#define AGAIN "Sign in again."

typedef struct {
    const char *type;
    GBytes *key;
    gint64 seconds;
} Kind;

struct Passes {
    Kind access;
    Kind refresh;
    guint8 hash_key[KEY_BYTES];
};

static gint64
now(void)
{
    return g_get_real_time() / G_USEC_PER_SEC;
}

static gboolean
read_key(Kind *kind, const AskdbConfig *config, Setting setting, const guint8 root[KEY_BYTES],
         GError **error)
{
    const char *given = config_text(config, setting);
    guint8 derived[KEY_BYTES];

    key_derive(root, setting_name(setting), derived, sizeof derived);
    kind->key = given ? g_bytes_new(given, strlen(given)) : g_bytes_new(derived, sizeof derived);
    return key_check_strength(config, setting, KEY_BYTES, error);
}

static gboolean
read_life(Kind *kind, const AskdbConfig *config, Setting setting, double unit, GError **error)
{
    const char *given = config_text(config, setting);
    char *end = NULL;
    const double seconds = given ? g_ascii_strtod(given, &end) * unit : (double)kind->seconds;

    if ((end != NULL && *end != '\0') || !(seconds > 0 && seconds <= MAX_LIFE_DAYS * DAY))
        return fail(error, ERROR_CONFIG, "Give a plain number, or leave it unset.",
                    "%s must be above 0, and a year at most", setting_variable(setting));
    kind->seconds = (gint64)ceil(seconds);
    return TRUE;
}

Passes *
passes_new(const AskdbConfig *config, const guint8 root[KEY_BYTES], GError **error)
{
    Passes *passes = g_new(Passes, 1);
    Kind *access = &passes->access;
    Kind *refresh = &passes->refresh;

    *passes = (Passes){{"access", NULL, 30L * MINUTE}, {"refresh", NULL, 7L * DAY}};
    if (!read_key(access, config, SETTING_JWT_SECRET_ACCESS_KEY, root, error) ||
        !read_key(refresh, config, SETTING_JWT_SECRET_REFRESH_KEY, root, error) ||
        !read_life(access, config, SETTING_JWT_ACCESS_TOKEN_EXPIRE_MINUTES, MINUTE, error) ||
        !read_life(refresh, config, SETTING_JWT_REFRESH_TOKEN_EXPIRE_DAYS, DAY, error)) {
        passes_free(passes);
        return NULL;
    }
    crypto_generichash(passes->hash_key, KEY_BYTES, g_bytes_get_data(access->key, NULL),
                       g_bytes_get_size(access->key), NULL, 0);
    return passes;
}

void
passes_free(Passes *passes)
{
    g_bytes_unref(passes->access.key);
    g_bytes_unref(passes->refresh.key);
    g_free(passes);
}

char *
passes_keyed_hash(const Passes *passes, const char *text)
{
    return secret_keyed_hash(passes->hash_key, text);
}

Person
passes_person(const json_t *claims)
{
    return (Person){member_text(claims, "sub"), member_text(claims, "email"),
                    member_text(claims, "domain"), member_string(claims, "name")};
}

static char *
sign_in_key(const char *id)
{
    return g_strconcat("sign-in ", id, NULL);
}

static char *
unspent_key(const char *id)
{
    return g_strconcat("refresh ", id, NULL);
}

static void
log_event(const Request *request, const char *event, const char *user)
{
    const Address address = proxies_find_client(request);
    g_autofree char *client = address_format(&address);

    monitor_log(request->server->monitor, event,
                json_pack("{ss ss ss}", "request_id", request->id, "user", user, "client", client));
}

static char *
write_token(const Kind *kind, const Person *person, const char *sign_in, const char *id, gint64 end)
{
    g_autoptr(json_t) claims =
        json_pack("{ss ss ss ss ss* ss ss sI sI}", "type", kind->type, "sub", person->user, "email",
                  person->address, "domain", person->domain, "name", person->name, "sid", sign_in,
                  "jti", id, "iat", (json_int_t)now(), "exp", (json_int_t)end);

    return signed_write(claims, kind->key);
}

static json_t *
write_pair(const Server *server, const Person *person, const char *sign_in, gint64 end,
           GError **error)
{
    const Passes *passes = server->accounts->passes;
    const gint64 left = MAX(end - now(), 1);
    const gint64 access_seconds = MIN(passes->access.seconds, left);
    g_autofree char *id = secret_new();
    g_autofree char *key = unspent_key(id);
    g_autofree char *access =
        write_token(&passes->access, person, sign_in, id, now() + access_seconds);
    g_autofree char *refresh = write_token(&passes->refresh, person, sign_in, id, end);

    if (!state_set(server->state, key, "1", (double)left, error))
        return NULL;
    return json_pack("{ss ss ss sI}", "access_token", access, "refresh_token", refresh,
                     "token_type", "bearer", "expires_in", (json_int_t)access_seconds);
}

json_t *
passes_grant(const Request *request, const Person *person, GError **error)
{
    const gint64 seconds = request->server->accounts->passes->refresh.seconds;
    g_autofree char *id = secret_new();
    g_autofree char *key = sign_in_key(id);
    json_t *pair = state_set(request->server->state, key, person->user, (double)seconds, error)
                       ? write_pair(request->server, person, id, now() + seconds, error)
                       : NULL;

    if (pair != NULL)
        log_event(request, "signed_in", person->user);
    return pair;
}

/* Also if it has expired. */
static json_t *
read_token(const Kind *kind, const char *token)
{
    g_autoptr(json_t) claims = signed_claims(token, JWT_ALG_HS256, kind->key);

    return g_str_equal(member_text(claims, "type"), kind->type) ? g_steal_pointer(&claims) : NULL;
}

static gboolean
check_claims(Request *request, const json_t *claims)
{
    const Person person = passes_person(claims);
    g_autofree char *key = sign_in_key(member_text(claims, "sid"));
    g_autofree char *user = NULL;
    g_autoptr(GError) error = NULL;

    if (claims == NULL)
        return respond_unauthorized(request,
                                    "Sign in, and send the access token as a bearer token.",
                                    "you are not signed in");
    if (member_integer(claims, "exp") <= now())
        return respond_unauthorized(request, "Refresh it, or sign in again.",
                                    "the token has expired");
    if (!people_include(request->server->accounts->allowed, &person))
        return respond_unauthorized(request, "The operator can add you to allow_users.",
                                    "you may no longer use this server");
    user = state_get(request->server->state, key, &error);
    if (error != NULL)
        return respond_error(request, error);
    return g_strcmp0(user, person.user) == 0 ||
           respond_unauthorized(request, AGAIN, "that sign-in has ended");
}

json_t *
passes_claims(const Request *request)
{
    return read_token(&request->server->accounts->passes->access, request_bearer(request));
}

json_t *
passes_check_access(Request *request)
{
    g_autoptr(json_t) claims = passes_claims(request);

    return check_claims(request, claims) ? g_steal_pointer(&claims) : NULL;
}

/* On FALSE it has replied. */
static gboolean
end_sign_in(Request *request, const json_t *claims, const char *event)
{
    g_autofree char *key = sign_in_key(member_text(claims, "sid"));
    g_autoptr(GError) error = NULL;
    g_autofree char *user = state_take(request->server->state, key, &error);

    if (user != NULL)
        log_event(request, event, user);
    return error == NULL || respond_error(request, error);
}

void
passes_serve_refresh(Request *request)
{
    const Server *server = request->server;
    g_autoptr(json_t) claims =
        read_token(&server->accounts->passes->refresh, member_text(request->json, "refresh_token"));
    const Person person = passes_person(claims);
    g_autofree char *key = unspent_key(member_text(claims, "jti"));
    g_autofree char *unspent = NULL;
    g_autoptr(json_t) pair = NULL;
    g_autoptr(GError) error = NULL;

    if (!check_claims(request, claims))
        return;
    /* The old one is spent last, so that a failure leaves it good for another try. */
    pair = write_pair(server, &person, member_text(claims, "sid"), member_integer(claims, "exp"),
                      &error);
    unspent = pair ? state_take(server->state, key, &error) : NULL;
    if (error != NULL)
        respond_error(request, error);
    else if (unspent != NULL)
        respond_json(request, HTTP_OK, g_steal_pointer(&pair));
    else if (end_sign_in(request, claims, "refresh_token_reused"))
        respond_unauthorized(request, AGAIN,
                             "that refresh token was used before, so its sign-in has ended");
}

void
passes_serve_sign_out(Request *request)
{
    g_autoptr(json_t) claims = read_token(&request->server->accounts->passes->refresh,
                                          member_text(request->json, "refresh_token"))
                                   ?: passes_claims(request);

    if (claims == NULL)
        respond_unauthorized(request, "Send your refresh_token, or your access token as a bearer.",
                             "you are not signed in");
    else if (end_sign_in(request, claims, "signed_out"))
        respond_empty(request, HTTP_NO_CONTENT);
}
