/* profile_text.h: what one stored text looks like. */
#pragma once

#include <glib.h>

#define MAX_DATE_BYTES 40

/* It is a URL or a connection string with a password in it. */
gboolean text_holds_login(const char *text);
/* It holds a password within itself, as a document or a URL can, or looks like a key. */
gboolean text_may_be_secret(const char *text);
gboolean text_is_number(const char *text);
/* Whether it has a letter, other than those of a timestamp. */
gboolean text_has_word(const char *text);
/* Whether it is a date in figures, with or without a time. If so, @shape gets it with 9 for each
 * digit, and with "99" for a day, month or hour that has one. Otherwise @shape is empty. */
gboolean text_read_date_shape(const char *text, char shape[MAX_DATE_BYTES]);
