/* hidden.h: tell from a name that it holds credentials, or government or bank numbers. */
#pragma once

#include <glib.h>

/* Matches whole words: api_key and passwordHash, but not shipping or token_count. */
gboolean name_is_hidden(const char *name);
