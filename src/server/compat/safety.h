/* safety.h: whether a statement would be refused. */
#pragma once

#include "server/connect/sessions.h"

/* One that names an unknown table or column is safe: it fails when it is run. */
gboolean safety_check(const Request *request, const Session *session, const char *sql,
                      GError **error);
gboolean safety_is_refusal(const GError *error);
