/* outbox.h: the transport's side of a reply. A connection is suspended while it has nothing to
 * send. */
#pragma once

#include "server/transport.h"

#include <microhttpd.h>

Outbox *outbox_new(struct MHD_Connection *connection);
void outbox_free(Outbox *outbox);

/* On the transport's thread: queues the reply if it has begun, and otherwise suspends. */
enum MHD_Result outbox_deliver(Outbox *outbox, const Request *request);
/* The connection is over, and must not be touched again. */
void outbox_detach(Outbox *outbox);
/* The handler has returned. */
void outbox_finish(Outbox *outbox);
/* Sends a comment down a stream that has been quiet, for the proxies that would close it. */
void outbox_keep_alive(Outbox *outbox);
