/* hidden.h: tell from a name what kind of value it holds.
 *
 * Whole words match: api_key and passwordHash, but not shipping or token_count. */
#pragma once

#include <glib.h>

/* Credentials, or government or bank numbers; not facts about them, as in password_changed_at. */
gboolean column_is_secret(const char *table, const char *column);
/* Pay, or a date of birth. */
gboolean name_is_personal(const char *name);
/* A wider net, for what askdb would show the model unasked. */
gboolean name_may_be_secret(const char *name);
