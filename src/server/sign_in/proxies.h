/* proxies.h: who is behind a request that a proxy has passed on. */
#pragma once

#include "server/connect/hosts.h"
#include "server/sign_in/team.h"

/* By any of the headers that proxies add. */
gboolean proxies_have_passed(const Request *request);
/* The last address on its way that is neither loopback nor among trusted_proxies. What stands
 * before that in X-Forwarded-For is the client's own word. */
Address proxies_find_client(const Request *request);
