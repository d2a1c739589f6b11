/* redact.h: make a server's words fit to be shown. */
#pragma once

#include "llm/model.h"

#define MAX_DETAIL_CHARACTERS 400

/* One short line of valid UTF-8, without the key or the base URL's secrets. */
char *redact_for_message(const Model *model, const char *words);
