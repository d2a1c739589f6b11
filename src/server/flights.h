/* flights.h: the questions that this process is answering, by user and conversation, so that
 * another request can stop one or reply to its approval. */
#pragma once

#include "server/request.h"

typedef struct Flight Flight;

Flights *flights_new(void);
void flights_free(Flights *flights);
size_t flights_count(Flights *flights);

/* NULL while that conversation has another question. */
Flight *flight_begin(const Request *request, const char *conversation);
void flight_end(Flight *flight);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Flight, flight_end)

/* Call this before the user is told of the statement, and then wait. */
void flight_expect_approval(Flight *flight);
/* FALSE for no, a cancellation or too long a wait. Otherwise @edit gets the user's own SQL, or
 * NULL. */
gboolean flight_await_approval(Flight *flight, char **edit);

/* Both give FALSE when the user's conversation has nothing that waits for it. */
gboolean flights_cancel(const Request *request, const char *conversation);
gboolean flights_decide(const Request *request, const char *conversation, gboolean is_approved,
                        const char *edit);
