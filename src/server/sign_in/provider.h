/* provider.h: the client of an OpenID Connect provider. It is first called when someone signs in,
 * so the server starts without it. Any thread. */
#pragma once

#include "server/sign_in/team.h"

#define LOGIN_PATH "/api/v1/auth/google/login"
#define CALLBACK_PATH "/api/v1/auth/google/callback"

/* The single-use values of one visit to the provider. */
typedef struct {
    const char *state;
    const char *nonce;
    const char *verifier;
} Visit;

Provider *provider_new(const Server *server, GError **error);
void provider_free(Provider *provider);
/* For a button. */
const char *provider_name(const Provider *provider);
const char *provider_redirect_uri(const Provider *provider);

/* Where to send the browser. */
char *provider_begin(const Request *request, const Visit *visit, GError **error);
/* The checked claims of the person whom the callback @request brings back. "iss" has the spelling
 * of the provider's own document. */
json_t *provider_finish(const Request *request, const Visit *visit, GError **error);
