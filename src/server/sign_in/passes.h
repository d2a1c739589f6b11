/* passes.h: a team member's access and refresh tokens.
 *
 * All the tokens of one sign-in name it, and hold only while the shared state lists it: ending it
 * ends them, on every replica. It lasts as long as its first refresh token, however often that is
 * exchanged, so that whoever has lost their mailbox or account must lose access too. */
#pragma once

#include "server/sign_in/team.h"

Passes *passes_new(const AskdbConfig *config, const guint8 root[KEY_BYTES], GError **error);
void passes_free(Passes *passes);
/* Replicas that accept each other's tokens agree on this too. */
char *passes_keyed_hash(const Passes *passes, const char *text);

/* Signs @person in, and gives the reply with their tokens. */
json_t *passes_grant(const Request *request, const Person *person, GError **error);
/* The claims of the request's access token. On NULL it has replied. */
json_t *passes_check_access(Request *request);
/* The same for a request that has passed that check, without replying. */
json_t *passes_claims(const Request *request);
/* Borrows from @claims. */
Person passes_person(const json_t *claims);

void passes_serve_refresh(Request *request);
void passes_serve_sign_out(Request *request);
