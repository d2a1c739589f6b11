#include "server/sign_in/signed.h"

#include "server/sign_in/keys.h"

#define MAX_TOKEN_BYTES 65536
#define TOKEN_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_."

G_DEFINE_AUTOPTR_CLEANUP_FUNC(jwt_t, jwt_free)

json_t *
signed_header(const char *token)
{
    const size_t length = strspn(token, TOKEN_CHARACTERS);
    g_autoptr(GBytes) header = token[length] == '\0' && length <= MAX_TOKEN_BYTES
                                   ? base64url_decode(token, strcspn(token, "."))
                                   : NULL;

    return header ? json_loadb(g_bytes_get_data(header, NULL), g_bytes_get_size(header),
                               JSON_REJECT_DUPLICATES, NULL)
                  : NULL;
}

json_t *
signed_claims(const char *token, jwt_alg_t algorithm, GBytes *key)
{
    g_autoptr(json_t) header = signed_header(token);
    g_autoptr(jwt_t) jwt = NULL;
    g_autofree char *claims = NULL;

    /* libjwt would use whichever algorithm the token names. */
    if (!g_str_equal(member_text(header, "alg"), jwt_alg_str(algorithm)) ||
        json_object_get(header, "crit") != NULL ||
        jwt_decode(&jwt, token, g_bytes_get_data(key, NULL), (int)g_bytes_get_size(key)) != 0 ||
        jwt_get_alg(jwt) != algorithm)
        return NULL;
    claims = jwt_get_grants_json(jwt, NULL);
    return json_loads(claims, 0, NULL);
}

char *
signed_write(const json_t *claims, GBytes *key)
{
    g_autofree char *text = dump_json(claims);
    g_autoptr(jwt_t) jwt = NULL;
    char *token = NULL;

    if (jwt_new(&jwt) == 0 && jwt_add_grants_json(jwt, text) == 0 &&
        jwt_set_alg(jwt, JWT_ALG_HS256, g_bytes_get_data(key, NULL), (int)g_bytes_get_size(key)) ==
            0)
        token = jwt_encode_str(jwt);
    g_assert(token != NULL); /* only a lack of memory */
    return token;
}
