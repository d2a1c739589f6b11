/* codes.h: sign-in by a mailed code. An address that may not enter is treated like any other,
 * except that its code is never sent. */
#pragma once

#include "server/request.h"

void codes_serve_send(Request *request);
void codes_serve_sign_in(Request *request);
