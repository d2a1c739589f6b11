/* telling.h: an answer and its events, for clients that have no field for a warning, a hint or a
 * choice. What askdb must not leave unsaid goes into their text. */
#pragma once

#include "base/result.h"
#include "server/asking.h"

/* The result that such a client is shown, or NULL. */
const AskdbQuery *telling_last_query(const AskdbAnswer *answer);
gboolean telling_is_refusal(const GError *error);
/* The message, and then the remedy. */
char *telling_of_error(const GError *error);
/* Adds the warnings that the answer's own text does not state. */
void telling_append_caveats(GString *text, const AskdbAnswer *answer);
/* The answer with its caveats, the clarifying question with its options, or why there is neither.
 */
char *telling_of_answer(const AskdbAnswer *answer);

/* The statement of an event in which the model calls execute_sql; otherwise NULL. */
char *telling_find_statement(const Session *session, const AskdbEvent *event);
/* Takes @json, an object that is still open, and sends it down the stream. */
void telling_send(Request *request, GString *json);
