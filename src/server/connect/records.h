/* records.h: each user's sessions in the shared state. A record is encrypted whole, and opens only
 * under its owner and its id. */
#pragma once

#include "server/request.h"

#define MAX_USER_SESSIONS 50

/* The same for one user's same @url and @name, so that connecting again adds nothing. */
char *record_id(const Request *request, const char *url, const char *name);
/* Fails with ERROR_BUDGET if the user has no room for the session @id. */
gboolean records_check_room(const Request *request, const char *id, GError **error);
gboolean record_save(const Request *request, const char *id, const json_t *record, GError **error);
/* Both give NULL without an error when the user has no such session. */
json_t *record_load(const Request *request, const char *id, GError **error);
json_t *record_remove(const Request *request, const char *id, GError **error);
/* An object of them, by id. */
json_t *records_list(const Request *request, GError **error);
