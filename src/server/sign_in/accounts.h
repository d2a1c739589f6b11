/* accounts.h: who is asking. */
#pragma once

#include "server/request.h"

Accounts *accounts_new(const Server *server, GError **error);
void accounts_free(Accounts *accounts);
/* The address to open in a browser. It carries the token, if askdb made one up. */
char *accounts_link(const Server *server);
/* The user's lasting id; "" for the single user. On NULL it has replied. */
char *accounts_identify(Request *request);
/* Whether the signed-in user may mark answers as verified. */
gboolean accounts_may_verify(const Request *request);
/* A key of 16 to 64 bytes for @purpose alone. It is the same after a restart, and on replicas
 * that share secret_key. */
void accounts_derive_key(const Server *server, const char *purpose, guint8 *out, size_t length);
