/* flights.h: the questions that this process is answering, by user and conversation, so that
 * another request can stop one or reply to its approval. With Redis, that request may reach another
 * replica. */
#pragma once

#include "server/request.h"
#include "server/state/claims.h"

typedef struct Flight Flight;

Flights *flights_new(void);
void flights_free(Flights *flights);
size_t flights_count(Flights *flights);

/* NULL while that conversation has another question in this process. */
Flight *flight_begin(const Request *request, const char *conversation);
void flight_end(Flight *flight);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Flight, flight_end)
/* Lets the flight of @request go on if no other replica has a question of its conversation, and its
 * user has fewer than @most, where that is not 0. */
Admission flights_admit(const Request *request, size_t most, GError **error);

/* Call this before the user is told of the statement, and then wait. */
void flight_expect_approval(Flight *flight);
/* FALSE for no, a cancellation or too long a wait. Otherwise @edit gets the user's own SQL, or
 * NULL. */
gboolean flight_await_approval(Flight *flight, char **edit);

/* Both give FALSE when the user's conversation has nothing that waits for it, as far as can be
 * told: state_check() says whether other replicas could be asked. */
gboolean flights_cancel(const Request *request, const char *conversation);
gboolean flights_decide(const Request *request, const char *conversation, gboolean is_approved,
                        const char *edit);
