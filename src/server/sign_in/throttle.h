/* throttle.h: limits on what anyone may try before signing in. */
#pragma once

#include "server/request.h"

typedef struct {
    const char *counted; /* such as "codes for that address"; also names the counter */
    gint64 most;
    double seconds;
} Throttle;

/* Counts one more for @whose, or for the client's network address if that is NULL. On FALSE it
 * has replied. */
gboolean throttle_admit(Request *request, const Throttle *throttle, const char *whose);
/* Takes that back. */
void throttle_forgive(const Request *request, const Throttle *throttle, const char *whose);
