#include "catalog/hidden.h"

#include "base/text.h"
#include "sql/names.h"

#define MAX_NAME_BYTES 256
#define LONGEST_PHRASE 24

/* Each matches one word, or several in a row. */
#define SECRETS                                                                                    \
    "password passwd pwd pw pwhash passhash hashedpass userpass passcode passphrase pin otp totp " \
    "secret secretkey clientsecret apisecret credential token apitoken authtoken accesstoken "     \
    "refreshtoken jwt apikey authkey accesskey privatekey encryptionkey signingkey sessionkey "    \
    "recoverycode backupcode securitycode securityanswer salt "                                    \
    "ssn socialsecurity nationalid nationalidnumber nationalinsurance nino idcard passport "       \
    "passportid passportno passportnumber taxid taxnumber taxpayerid driverlicence driverlicense " \
    "driverslicence driverslicense aadhaar "                                                       \
    "creditcard creditcardnumber cardno cardnum cardnumber ccnum ccnumber cvc cvv iban "           \
    "bankaccount accountno accountnum accountnumber acctno acctnum routingnumber sortcode"
/* These are as often something else. */
#define DOUBTFUL "authorization bearer cookie sessionid tin licencenumber licensenumber"
#define PERSONAL                                                                                   \
    "salary salaries wage compensation bonus income payrate basepay grosspay netpay hourlyrate "   \
    "dob dateofbirth birthdate birthday bday birth"
/* At either end, these make a name one of a fact about the thing. */
#define FACT_PREFIXES "is has num max min total"
#define FACT_SUFFIXES                                                                              \
    "count total usage limit cost price fee amount balance at on date time type status enabled "   \
    "required length attempts id ids symbol brand country"
/* In a table named for a secret, these hold it. */
#define HOLDERS "key value hash digest"

/* Chinese has no spaces to find words by. */
static const char *const CHINESE_SECRETS[] = {"密码", "密钥",   "口令", "身份证",
                                              "护照", "银行卡", "卡号", NULL};
static const char *const CHINESE_PERSONAL[] = {"工资", "薪", "出生", "生日", NULL};

typedef struct {
    char letters[MAX_NAME_BYTES + 1];   /* in lower case, without separators */
    guint16 starts[MAX_NAME_BYTES + 1]; /* of each word, and then the end */
    size_t count;
} Words;

static void
split_words(const char *name, Words *words)
{
    guint16 length = 0;

    words->count = 0;
    for (const char *at = name; *at != '\0' && length < MAX_NAME_BYTES; at++) {
        if (!g_ascii_isalpha(*at))
            continue;
        if (at == name || !g_ascii_isalpha(at[-1]) ||
            (g_ascii_isupper(*at) && (g_ascii_islower(at[-1]) || g_ascii_islower(at[1]))))
            words->starts[words->count++] = length;
        words->letters[length++] = g_ascii_tolower(*at);
    }
    words->letters[length] = '\0';
    words->starts[words->count] = length;
}

/* Whether the words from @first to before @end are in @list, or their singular is. */
static gboolean
is_listed(const char *list, const Words *words, size_t first, size_t end)
{
    const size_t length = (size_t)(words->starts[end] - words->starts[first]);
    char phrase[LONGEST_PHRASE + 1];

    if (length > LONGEST_PHRASE)
        return FALSE;
    g_strlcpy(phrase, words->letters + words->starts[first], length + 1);
    if (list_has(list, phrase))
        return TRUE;
    /* input_tokens is an amount. */
    if (phrase[length - 1] != 's' || (g_str_equal(phrase, "tokens") && words->count > 1))
        return FALSE;
    phrase[length - 1] = '\0';
    return list_has(list, phrase);
}

/* With @skips_facts, a phrase does not count in the name of a fact about it. */
static gboolean
holds_phrase(const char *list, const Words *words, gboolean skips_facts)
{
    const size_t count = words->count;

    for (size_t first = 0; first < count; first++) {
        for (size_t end = first + 1; end <= MIN(count, first + 4); end++) {
            if (is_listed(list, words, first, end) &&
                !(skips_facts &&
                  ((first > 0 && is_listed(FACT_PREFIXES, words, 0, 1)) ||
                   (end < count && is_listed(FACT_SUFFIXES, words, count - 1, count)))))
                return TRUE;
        }
    }
    return FALSE;
}

static gboolean
is_secret(const char *name, gboolean skips_facts)
{
    Words words;

    split_words(name, &words);
    /* No other word holds these two, and "pass" alone is no boarding pass. */
    return holds_phrase(SECRETS, &words, skips_facts) || g_str_equal(words.letters, "pass") ||
           ((strstr(words.letters, "password") || strstr(words.letters, "passwd")) &&
            !holds_phrase("password passwd", &words, FALSE)) ||
           (!g_str_is_ascii(name) && text_contains_any(name, CHINESE_SECRETS));
}

gboolean
column_is_secret(const char *table, const char *column)
{
    return is_secret(column, TRUE) ||
           (list_has(HOLDERS, name_key(column, -1).text) &&
            (is_secret(table, TRUE) || text_contains_ignoring_case(table, "tokens")));
}

gboolean
name_is_personal(const char *name)
{
    Words words;

    split_words(name, &words);
    return holds_phrase(PERSONAL, &words, FALSE) || g_str_equal(words.letters, "pay") ||
           (!g_str_is_ascii(name) && text_contains_any(name, CHINESE_PERSONAL));
}

gboolean
name_may_be_secret(const char *name)
{
    Words words;

    split_words(name, &words);
    return is_secret(name, TRUE) || holds_phrase(DOUBTFUL, &words, FALSE);
}
