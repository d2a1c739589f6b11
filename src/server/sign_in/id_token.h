/* id_token.h: what an OpenID Connect provider's word about a person is worth. No I/O. */
#pragma once

#include "base/json.h"

#define GOOGLE_ISSUER "https://accounts.google.com"

typedef struct {
    const char *issuer;
    const char *client_id;
    const char *nonce;
} Expected;

/* The RS256 key of the JWK set @keys that @token names, in PEM; or NULL. */
GBytes *id_token_find_key(const char *token, const json_t *keys);
/* Its claims, if @key signed it and it is all that is @expected. */
json_t *id_token_check(const char *token, GBytes *key, const Expected *expected, GError **error);
/* The address that @issuer vouches for in @claims, and in @domain the organisation. */
char *id_token_address(const json_t *claims, const char *issuer, char **domain, GError **error);
