/* handles.h: the connected databases that this process has open. There are only so many, and one
 * that nobody has used for a while is closed. Any thread. */
#pragma once

#include "server/connect/sessions.h"

typedef struct Handles Handles;
typedef Askdb *(*Opener)(void *data, GError **error);

Handles *handles_new(void);
void handles_free(Handles *handles);

/* The user's handle for @key. If there is none, one thread calls @open and the others wait for it.
 * Fails with ERROR_BUDGET when the user has too many in use. */
Session *handles_take(Handles *handles, const Request *request, const char *key, Opener open,
                      void *data, GError **error);
void handles_give_back(Session *session);
/* It closes as soon as nobody uses it. */
void handles_drop(Handles *handles, const Request *request, const char *key);
