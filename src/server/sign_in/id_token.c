#include "server/sign_in/id_token.h"

#include "base/error.h"
#include "server/sign_in/keys.h"
#include "server/sign_in/people.h"
#include "server/sign_in/signed.h"

#include <openssl/core_names.h>
#include <openssl/param_build.h>
#include <openssl/pem.h>

#define LEAST_KEY_BITS 2048
#define SKEW_SECONDS 60
#define MAX_SUBJECT_BYTES 255

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BIGNUM, BN_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BIO, BIO_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EVP_PKEY, EVP_PKEY_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EVP_PKEY_CTX, EVP_PKEY_CTX_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OSSL_PARAM, OSSL_PARAM_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OSSL_PARAM_BLD, OSSL_PARAM_BLD_free)

static BIGNUM *
read_number(const json_t *key, const char *name)
{
    const char *text = member_text(key, name);
    g_autoptr(GBytes) bytes = text[0] != '\0' ? base64url_decode(text, strlen(text)) : NULL;

    return bytes ? BN_bin2bn(g_bytes_get_data(bytes, NULL), (int)g_bytes_get_size(bytes), NULL)
                 : NULL;
}

static GBytes *
write_pem(const json_t *key)
{
    g_autoptr(BIGNUM) modulus = read_number(key, "n");
    g_autoptr(BIGNUM) exponent = read_number(key, "e");
    g_autoptr(OSSL_PARAM_BLD) builder = OSSL_PARAM_BLD_new();
    g_autoptr(OSSL_PARAM) parameters = NULL;
    g_autoptr(EVP_PKEY_CTX) context = EVP_PKEY_CTX_new_from_name(NULL, "RSA", NULL);
    g_autoptr(EVP_PKEY) public_key = NULL;
    g_autoptr(BIO) pem = BIO_new(BIO_s_mem());
    char *text = NULL;
    long length;

    if (modulus == NULL || exponent == NULL || BN_num_bits(modulus) < LEAST_KEY_BITS ||
        !OSSL_PARAM_BLD_push_BN(builder, OSSL_PKEY_PARAM_RSA_N, modulus) ||
        !OSSL_PARAM_BLD_push_BN(builder, OSSL_PKEY_PARAM_RSA_E, exponent))
        return NULL;
    parameters = OSSL_PARAM_BLD_to_param(builder);
    if (EVP_PKEY_fromdata_init(context) != 1 ||
        EVP_PKEY_fromdata(context, &public_key, EVP_PKEY_PUBLIC_KEY, parameters) != 1 ||
        !PEM_write_bio_PUBKEY(pem, public_key))
        return NULL;
    length = BIO_get_mem_data(pem, &text);
    return g_bytes_new(text, length);
}

static gboolean
is_absent_or(const json_t *object, const char *name, const char *value)
{
    return json_object_get(object, name) == NULL || g_str_equal(member_text(object, name), value);
}

GBytes *
id_token_find_key(const char *token, const json_t *keys)
{
    g_autoptr(json_t) header = signed_header(token);
    const json_t *key;
    size_t i;

    json_array_foreach(json_object_get(keys, "keys"), i, key)
    {
        if (g_str_equal(member_text(key, "kty"), "RSA") && is_absent_or(key, "use", "sig") &&
            is_absent_or(key, "alg", "RS256") &&
            is_absent_or(header, "kid", member_text(key, "kid")))
            return write_pem(key);
    }
    return NULL;
}

static gboolean
is_issuer(const char *named, const char *issuer)
{
    return g_str_equal(named, issuer) ||
           (g_str_equal(issuer, GOOGLE_ISSUER) && g_str_equal(named, issuer + strlen("https://")));
}

static gboolean
is_among_audience(const json_t *claims, const char *client_id)
{
    const json_t *item;
    size_t i;

    json_array_foreach(json_object_get(claims, "aud"), i, item)
    {
        if (g_strcmp0(json_string_value(item), client_id) == 0)
            return TRUE;
    }
    return g_str_equal(member_text(claims, "aud"), client_id);
}

static const char *
find_bad_claim(const json_t *claims, const Expected *expected)
{
    const double now = (double)time(NULL);
    const size_t subject_length = strlen(member_text(claims, "sub"));

    if (!is_issuer(member_text(claims, "iss"), expected->issuer))
        return "iss";
    if (!is_among_audience(claims, expected->client_id))
        return "aud";
    if (!is_absent_or(claims, "azp", expected->client_id))
        return "azp";
    if (json_number_value(json_object_get(claims, "exp")) < now - SKEW_SECONDS)
        return "exp";
    if (json_number_value(json_object_get(claims, "nbf")) > now + SKEW_SECONDS)
        return "nbf";
    if (!secret_equal(member_string(claims, "nonce"), expected->nonce))
        return "nonce";
    return subject_length == 0 || subject_length > MAX_SUBJECT_BYTES ? "sub" : NULL;
}

json_t *
id_token_check(const char *token, GBytes *key, const Expected *expected, GError **error)
{
    g_autoptr(json_t) claims = key ? signed_claims(token, JWT_ALG_RS256, key) : NULL;
    const char *bad = find_bad_claim(claims, expected);

    if (claims == NULL)
        fail(error, ERROR_CONFIG, "Have the provider sign with RS256, and 2048 bits or more.",
             "the ID token has no signature by a key of the provider");
    else if (bad != NULL)
        fail(error, ERROR_CONFIG, "Check oidc_issuer, GOOGLE_CLIENT_ID and this machine's clock.",
             "the ID token has a wrong \"%s\"", bad);
    else
        return g_steal_pointer(&claims);
    return NULL;
}

char *
id_token_address(const json_t *claims, const char *issuer, char **domain, GError **error)
{
    g_autofree char *address = address_read(member_text(claims, "email"));
    const char *organisation;

    if (address == NULL || !(json_is_true(json_object_get(claims, "email_verified")) ||
                             g_str_equal(member_text(claims, "email_verified"), "true"))) {
        fail(error, ERROR_REFUSED, "The provider must send email and email_verified.",
             "the account has no verified address");
        return NULL;
    }
    organisation = address_domain(address);
    /* Anyone can keep a Google account under an address that was once theirs. */
    if (g_str_equal(issuer, GOOGLE_ISSUER) && !g_str_equal(organisation, "gmail.com"))
        organisation = member_text(claims, "hd");
    if (organisation[0] == '\0') {
        fail(error, ERROR_REFUSED, "Such users can sign in with a mailed code.",
             "Google does not vouch for \"%s\", which is neither Gmail nor Workspace", address);
        return NULL;
    }
    *domain = g_ascii_strdown(organisation, -1);
    return g_steal_pointer(&address);
}
