/* consent.h: ask on standard input whether a statement may run. */
#pragma once

#include "cli/cli.h"

/* Replies to an approval @event. Anything short of a yes is a no. */
void ask_consent(const Invocation *invocation, const AskdbEvent *event);
