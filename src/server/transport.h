/* transport.h: requests from sockets, and replies to them. One thread moves all the bytes, so a
 * slow client costs no more than its buffers. */
#pragma once

#include "server/request.h"

typedef struct Transport Transport;

/* Takes @listener, a socket. */
Transport *transport_start(const Server *server, int listener, GError **error);
/* Cancels the work of clients that have left, and keeps quiet streams open. Call it often. */
void transport_watch(Transport *transport);
/* From now on, refuses connections and new requests. */
void transport_drain(Transport *transport);
gboolean transport_is_idle(Transport *transport);
/* Cancels what is still running, and waits for it. */
void transport_stop(Transport *transport);

/* outbox.c: a reply, on its way from a handler's thread to the transport's. */
void outbox_add_header(Outbox *outbox, const char *name, const char *value);
/* Takes @body, which is sent when the handler returns. */
void outbox_set_body(Outbox *outbox, GBytes *body);
void outbox_stream(Outbox *outbox, const char *text);
