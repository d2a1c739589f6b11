#include "catalog/profile_text.h"

#include "base/text.h"
#include "catalog/hidden.h"

#define DIGITS "0123456789"
/* No word or product code mixes letters and digits for so long. */
#define MIN_KEY_CHARACTERS 20

static gboolean
holds_key(const char *text)
{
    size_t letters = 0;
    size_t digits = 0;

    for (const char *at = text; *at != '\0'; at++) {
        letters = g_ascii_isalnum(*at) ? letters + g_ascii_isalpha(*at) : 0;
        digits = g_ascii_isalnum(*at) ? digits + g_ascii_isdigit(*at) : 0;
        if (letters > 1 && digits > 1 && letters + digits >= MIN_KEY_CHARACTERS)
            return TRUE;
    }
    return FALSE;
}

static gboolean
has_account(const char *text)
{
    const char *authority = strstr(text, "://");

    return authority != NULL && strchr(authority, '@') != NULL;
}

gboolean
text_holds_login(const char *text)
{
    static const char *const KEYS[] = {"password=", "password =", "pwd=", NULL};

    return has_account(text) || text_contains_any(text, KEYS);
}

gboolean
text_may_be_secret(const char *text)
{
    return has_account(text) || holds_key(text) ||
           (strpbrk(text, ":=") != NULL && text_has_word(text) && name_may_be_secret(text));
}

gboolean
text_is_number(const char *text)
{
    const char *at = text + (*text == '-' || *text == '+');
    const size_t whole = strspn(at, DIGITS);
    const size_t fraction = at[whole] == '.' ? strspn(at + whole + 1, DIGITS) : 0;

    return whole + fraction > 0 && at[whole + fraction + (fraction > 0)] == '\0';
}

gboolean
text_has_word(const char *text)
{
    const char *skipped = g_ascii_isdigit(*text) ? DIGITS " -+/.,:()TZ" : DIGITS " -+/.,:()";

    return text[strspn(text, skipped)] != '\0';
}

gboolean
text_read_date_shape(const char *text, char shape[MAX_DATE_BYTES])
{
    static const char *const DATES[] = {"9999-99-99", "9999/99/99", "9999.99.99", "99/99/9999",
                                        "99-99-9999", "99.99.9999", "99/99/99",   "9999-99"};
    size_t length = 0;

    for (const char *at = text; *at != '\0' && length < MAX_DATE_BYTES - 2; at++) {
        if (g_ascii_isdigit(*at) && !g_ascii_isdigit(at[1]) &&
            (length == 0 || shape[length - 1] != '9'))
            shape[length++] = '9';
        shape[length++] = g_ascii_isdigit(*at) ? '9' : *at;
    }
    shape[length] = '\0';
    for (size_t i = 0; i < G_N_ELEMENTS(DATES) && !text_has_word(text); i++) {
        if (g_str_has_prefix(shape, DATES[i]) && strchr(" T", shape[strlen(DATES[i])]) != NULL)
            return TRUE;
    }
    *shape = '\0';
    return FALSE;
}
