/* permit.h: whether a user's URL may be opened, and the URL that is opened in its place.
 *
 * What was judged is what is opened: that URL holds the address or the real path, and is marked as
 * a guest's (db/url.h), so that the engine looks nothing up and borrows nothing. A refusal is
 * ERROR_REFUSED, and quotes none of the URL. */
#pragma once

#include "server/request.h"

typedef struct Permits Permits;

typedef struct {
    char *url;
    char *pin;           /* gives this same target when the URL is judged again */
    gboolean is_default; /* it leads to the operator's database */
} Target;

Permits *permits_new(const Server *server, GError **error);
void permits_free(Permits *permits);

/* Of Target: the places to try, in order. With a @pin, just that one. */
GPtrArray *permit_url(const Request *request, const Permits *permits, const char *url,
                      const char *pin, GError **error);
/* Stands for the user in keys and names. */
char *permit_guest(const Request *request);
