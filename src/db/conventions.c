#include "db/conventions.h"

/* The server's limit is for when askdb cannot stop it, and comes later because some functions
 * answer it with a value instead of an error. */
#define SERVER_GRACE_SECONDS 0.5
#define MAX_SERVER_SECONDS 4000000

gboolean
word_is_one_of(const char *word, size_t length, const char *list)
{
    return token_is_one_of((Token){TOKEN_WORD, word, word + length}, list);
}

char
unescape_letter(char letter)
{
    static const char LETTERS[] = "0bfnrt";
    static const char MEANINGS[] = "\0\b\f\n\r\t";
    const char *found = memchr(LETTERS, letter, strlen(LETTERS));

    if (found == NULL)
        return letter;
    return MEANINGS[found - LETTERS];
}

char *
token_text(Token token)
{
    GString *text;

    if (token.kind != TOKEN_STRING && token.kind != TOKEN_QUOTED_NAME)
        return g_strndup(token.start, (gsize)(token.end - token.start));
    text = g_string_new(NULL);
    for (const char *at = token.start + 1; at < token.end - 1; at++) {
        if (*at == '\\') {
            g_string_append_c(text, unescape_letter(*++at));
        } else {
            g_string_append_c(text, *at);
            at += *at == *token.start;
        }
    }
    return g_string_free(text, FALSE);
}

void
append_hex(GString *text, const void *bytes, size_t length)
{
    static const char DIGITS[] = "0123456789ABCDEF";

    for (size_t i = 0; i < length; i++) {
        g_string_append_c(text, DIGITS[((const guchar *)bytes)[i] >> 4]);
        g_string_append_c(text, DIGITS[((const guchar *)bytes)[i] & 0xf]);
    }
}

void
result_add_hex(AskdbQuery *result, const char *bytes, size_t length)
{
    g_autoptr(GString) hex = g_string_new("0x");

    append_hex(hex, bytes, length);
    result_add_text(result, ASKDB_VALUE_BLOB, hex->str, hex->len);
}

/* A slip counts as on, since what these options turn on is protection. */
gboolean
option_is_on(const char *value)
{
    return value != NULL && !word_is_one_of(value, strlen(value), "0 FALSE OFF NO");
}

double
server_seconds(const QueryLimits *limits, double own_seconds)
{
    return MIN(limits->timeout_seconds + SERVER_GRACE_SECONDS,
               own_seconds > 0 ? own_seconds : MAX_SERVER_SECONDS);
}

gboolean
fail_server_late(const char *reported, GError **error)
{
    return fail(error, ERROR_TIMEOUT, "Filter earlier, or have the account's limit raised.",
                "the server stopped the statement at its time limit: %s", reported);
}

void
error_set_fault_between(GError **error, QueryFault fault, const char *before, const char *after)
{
    const char *start;
    const char *end;
    g_autofree char *name = NULL;

    if (error == NULL || !error_is(*error, ERROR_QUERY))
        return;
    start = before ? strstr((*error)->message, before) : NULL;
    start = start ? start + strlen(before) : NULL;
    end = start && *after == '\0' ? start + strcspn(start, ",; ") : NULL;
    end = start && *after != '\0' ? strstr(start, after) : end;
    name = end ? g_strndup(start, (gsize)(end - start)) : NULL;
    if (before == NULL || name != NULL)
        error_set_fault(error, fault, name);
}
