/* signed.h: JSON Web Tokens as signed claims. What the claims mean is the caller's to check. */
#pragma once

#include "base/json.h"

#include <jwt.h>

/* Not yet verified. NULL if there is none. */
json_t *signed_header(const char *token);
/* NULL unless @key signed it, with @algorithm. A public key is in PEM. */
json_t *signed_claims(const char *token, jwt_alg_t algorithm, GBytes *key);
/* With HS256. */
char *signed_write(const json_t *claims, GBytes *key);
