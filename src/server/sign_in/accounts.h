/* accounts.h: who is asking. */
#pragma once

#include "server/request.h"

Accounts *accounts_new(const Server *server, GError **error);
void accounts_free(Accounts *accounts);
/* The address to open in a browser. It carries the token, if askdb made one up. */
char *accounts_link(const Server *server);
/* The user's lasting id; "" for the single user. On NULL it has replied. */
char *accounts_identify(Request *request);
