/* visits.h: a browser's trip to the provider and back. It ends at the page, with a fragment that
 * holds either a refresh token, which the page spends at once, or the name of a failure. */
#pragma once

#include "server/request.h"

void visits_serve_login(Request *request);
void visits_serve_callback(Request *request);
