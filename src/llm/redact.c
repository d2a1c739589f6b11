#include "llm/redact.h"

#include "base/text.h"

#define MIN_KEY_RUN 6
#define MIN_REAL_KEY_BYTES 20

/* Servers quote the key that they reject, whole or with its middle starred out. A short
 * one is sought only whole, since placeholders such as "no-key-required" hold plain words. */
static void
hide_secret(GString *text, const char *secret)
{
    const size_t length = secret ? strlen(secret) : 0;
    const size_t min_run = length >= MIN_REAL_KEY_BYTES ? MIN_KEY_RUN : length;

    for (size_t at = 0; length > 0 && at < text->len; at++) {
        size_t run = 0;

        while (at + run < text->len && memmem(secret, length, text->str + at, run + 1) != NULL)
            run++;
        if (run < min_run ||
            (run < MIN_KEY_RUN && (g_ascii_isalnum(text->str[at + run]) ||
                                   (at > 0 && g_ascii_isalnum(text->str[at - 1])))))
            continue;
        g_string_insert(g_string_erase(text, (gssize)at, (gssize)run), (gssize)at, "[key]");
        at += strlen("[key]") - 1;
    }
}

char *
redact_for_message(const Model *model, const char *words)
{
    g_autoptr(GString) text =
        g_string_new_len(words, (gssize)strnlen(words, (size_t)MAX_DETAIL_CHARACTERS * 32));
    g_autofree char *valid = NULL;
    g_autofree char *password = NULL;

    g_uri_split_with_user(model->base_url, G_URI_FLAGS_HAS_PASSWORD, NULL, NULL, &password, NULL,
                          NULL, NULL, NULL, NULL, NULL, NULL);
    hide_secret(text, model->key);
    hide_secret(text, password);
    hide_secret(text, strchr(model->base_url, '?'));
    valid = g_utf8_make_valid(text->str, -1);
    return g_strstrip(text_clip_line(valid, MAX_DETAIL_CHARACTERS));
}
