/* gate.h: who may reach a route. Each check of a request that gives FALSE has replied. */
#pragma once

#include "server/request.h"

/* At the start: an item of allow_hosts or cors_origins that no request could match is an error. */
gboolean gate_check_settings(const AskdbConfig *config, GError **error);
/* The Host must be one of this server's names, against DNS rebinding, and the Origin its own or one
 * of cors_origins, against other sites' scripts. */
gboolean gate_check_source(Request *request);
/* Whether it was a browser's preflight request, and is now answered. */
gboolean gate_answer_preflight(Request *request, const char *methods);
/* Sets request->user, and counts the request against that user's rate. */
gboolean gate_check_user(Request *request);
