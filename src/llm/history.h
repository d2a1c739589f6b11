/* history.h: decide which earlier turns can go back to the provider as it sent them.
 *
 * Such a turn holds signed or encrypted reasoning. It is sealed on arrival, and loses its
 * `parts` for good once the seal no longer fits: its text or calls were edited, another protocol
 * is in use, or, where the protocol signs history, anything before it changed. It is then
 * written from its text and calls, without reasoning, which every provider takes. */
#pragma once

#include "llm/model.h"

/* Checks every seal. Returns what the reply to @request is sealed with. */
char *history_check(const Protocol *protocol, const ModelRequest *request);
void history_seal(Message *reply, const char *context);
/* For a provider that rejects its own signatures. Returns whether there were any. */
gboolean history_drop_reasoning(const ModelRequest *request);
