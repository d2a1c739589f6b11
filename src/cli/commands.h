/* commands.h: the commands' names, and what each takes. */
#pragma once

#include "cli/cli.h"

#define HELP_HINT "\"askdb --help\" lists the commands and flags."

/* One letter added, dropped or changed, or two swapped, with the first one right. */
gboolean is_slip_of(const char *typed, const char *name);

gboolean command_find(const char *word, Command *found);
/* A question is a phrase, quoted or not. A lone word, or one before a phrase, is a command. */
AskdbError *check_not_mistyped(char **words);
AskdbError *check_operand(const Invocation *invocation);
