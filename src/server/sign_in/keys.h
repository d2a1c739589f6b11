/* keys.h: the server's secrets, and the random values and digests of sign-in. */
#pragma once

#include "base/settings.h"

#define KEY_BYTES 32

/* From secret_key, or else from a file in the state folder, which is made once. */
gboolean key_load_root(const AskdbConfig *config, guint8 root[KEY_BYTES], GError **error);
/* @length is 16 to 64. */
void key_derive(const guint8 root[KEY_BYTES], const char *purpose, guint8 *out, size_t length);
/* TRUE also when @setting is unset. */
gboolean key_check_strength(const AskdbConfig *config, Setting setting, size_t least_length,
                            GError **error);
/* Refuses to send the user's own @secret to an @address that a found file chose. */
gboolean key_check_destination(const AskdbConfig *config, Setting secret, Setting address,
                               GError **error);

/* These give 43 characters of base64url. */
char *secret_new(void);
char *secret_sha256(const char *text);
char *secret_keyed_hash(const guint8 key[KEY_BYTES], const char *text);
/* Its time says nothing of where they differ. NULL equals nothing. */
gboolean secret_equal(const char *first, const char *second);
/* NULL if it is not base64url. */
GBytes *base64url_decode(const char *text, size_t length);
