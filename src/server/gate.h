/* gate.h: who may reach a route. Each check that gives FALSE has replied. */
#pragma once

#include "server/request.h"

/* The Host must be one of this server's names, against DNS rebinding, and the Origin its own or one
 * of cors_origins, against other sites' scripts. */
gboolean gate_check_source(Request *request);
/* Whether it was a browser's preflight request, and is now answered. */
gboolean gate_answer_preflight(Request *request, const char *methods);
/* Sets request->user, and counts the request against that user's rate. */
gboolean gate_check_user(Request *request);
