/* limits.h: what one user may take. Each check that gives FALSE has replied, with Retry-After. */
#pragma once

#include "server/request.h"

Limits *limits_new(const Server *server);
void limits_free(Limits *limits);
/* Requests a minute. */
gboolean limits_admit_request(Request *request);
/* Questions at once, and tokens a day. Call it after flight_begin(): the question counts until its
 * flight ends. After TRUE, limits_end_question() must follow. */
gboolean limits_begin_question(Request *request);
void limits_end_question(const Request *request, gint64 tokens);
/* A team's user waits here for a turn, so that their own SQL cannot take all of a database's
 * connections. It never replies. After TRUE, limits_end_statement() must follow. */
gboolean limits_begin_statement(const Request *request, GError **error);
void limits_end_statement(const Request *request);
