#include "catalog/hidden.h"

#include "base/text.h"

#define MAX_NAME_BYTES 256

/* Each matches one word, or several in a row. Sorted, for a binary search. */
static const char *const PHRASES[] = {"accesskey",
                                      "accesstoken",
                                      "accountno",
                                      "accountnum",
                                      "accountnumber",
                                      "acctno",
                                      "acctnum",
                                      "apikey",
                                      "apisecret",
                                      "apitoken",
                                      "authkey",
                                      "authorization",
                                      "authtoken",
                                      "bankaccount",
                                      "bearer",
                                      "cardno",
                                      "cardnum",
                                      "cardnumber",
                                      "ccnum",
                                      "ccnumber",
                                      "clientsecret",
                                      "cookie",
                                      "credential",
                                      "creditcard",
                                      "cvc",
                                      "cvv",
                                      "driverlicence",
                                      "driverlicense",
                                      "driverslicence",
                                      "driverslicense",
                                      "encryptionkey",
                                      "hashedpass",
                                      "iban",
                                      "idcard",
                                      "jwt",
                                      "licencenumber",
                                      "licensenumber",
                                      "nationalid",
                                      "nationalinsurance",
                                      "nino",
                                      "otp",
                                      "passcode",
                                      "passhash",
                                      "passphrase",
                                      "passport",
                                      "passportno",
                                      "pin",
                                      "privatekey",
                                      "pw",
                                      "pwd",
                                      "pwhash",
                                      "recoverycode",
                                      "refreshtoken",
                                      "routingnumber",
                                      "salt",
                                      "secret",
                                      "secretkey",
                                      "sessionid",
                                      "sessionkey",
                                      "socialsecurity",
                                      "sortcode",
                                      "ssn",
                                      "taxid",
                                      "taxnumber",
                                      "tin",
                                      "token",
                                      "totp",
                                      "userpass"};
#define LONGEST_PHRASE 18

/* Chinese has no spaces to find words by. */
static const char *const CHINESE_WORDS[] = {"密码", "密钥",   "口令", "身份证",
                                            "护照", "银行卡", "卡号", NULL};
/* After "token", these make it an amount. */
static const char *const AMOUNTS[] = {"count", "total", "usage", "limit", "cost", "price", NULL};

typedef struct {
    char letters[MAX_NAME_BYTES + 1]; /* in lower case, without separators */
    gboolean is_boundary[MAX_NAME_BYTES + 1];
    size_t length;
} Words;

static void
split_words(const char *name, Words *words)
{
    for (const char *at = name; *at != '\0' && words->length < MAX_NAME_BYTES; at++) {
        if (!g_ascii_isalpha(*at))
            continue;
        words->is_boundary[words->length] =
            at == name || !g_ascii_isalpha(at[-1]) ||
            (g_ascii_isupper(*at) && (g_ascii_islower(at[-1]) || g_ascii_islower(at[1])));
        words->letters[words->length++] = g_ascii_tolower(*at);
    }
    words->is_boundary[words->length] = TRUE;
}

static int
compare_phrase(const void *phrase, const void *entry)
{
    return strcmp(phrase, *(const char *const *)entry);
}

static gboolean
is_listed(const char *phrase)
{
    return bsearch(phrase, PHRASES, G_N_ELEMENTS(PHRASES), sizeof *PHRASES, compare_phrase) != NULL;
}

static gboolean
is_hidden_phrase(const Words *words, size_t start, size_t end)
{
    char phrase[LONGEST_PHRASE + 1];

    g_strlcpy(phrase, words->letters + start, end - start + 1);
    if (g_str_equal(phrase, "token"))
        return !g_strv_contains(AMOUNTS, words->letters + end);
    if (is_listed(phrase))
        return TRUE;
    if (phrase[end - start - 1] != 's')
        return FALSE;
    /* A plural hides as its singular does, but input_tokens is an amount. */
    phrase[end - start - 1] = '\0';
    return is_listed(phrase) && (!g_str_equal(phrase, "token") || words->length == end - start);
}

gboolean
name_is_hidden(const char *name)
{
    Words words = {0};

    split_words(name, &words);
    for (size_t start = 0; start < words.length; start++) {
        const size_t last =
            words.is_boundary[start] ? MIN(words.length, start + LONGEST_PHRASE) : 0;

        for (size_t end = start + 1; end <= last; end++) {
            if (words.is_boundary[end] && is_hidden_phrase(&words, start, end))
                return TRUE;
        }
    }
    /* No other word holds these two, and "pass" alone is no boarding pass. */
    return g_str_equal(words.letters, "pass") || strstr(words.letters, "password") != NULL ||
           strstr(words.letters, "passwd") != NULL ||
           (!g_str_is_ascii(name) && text_contains_any(name, CHINESE_WORDS));
}
