/* url.c: the URLs of databases, of Redis and of model servers, which are read and never opened. */
#include "db/url.h"
#include "base/error.h"
#include "fuzz.h"
#include "llm/redact.h"
#include "server/state/redis_url.h"
#include "store/location.h"

/* Both ends of a password. */
#define OPENING "Kq7"
#define CLOSING "Xv9"
#define MAX_MODEL_PASSWORD_BYTES 1000
#define HOST_BYTES G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS ".:,_-"

static void
check_round_trip(const Url *url)
{
    g_autofree char *text = url_format(url);
    g_autoptr(Url) again = url_parse(text, NULL);

    g_assert_nonnull(again);
    g_assert_cmpstr(again->scheme, ==, url->scheme);
    g_assert_cmpstr(again->user, ==, url->user);
    g_assert_cmpstr(again->password, ==, url->password);
    g_assert_cmpstr(again->host, ==, url->host);
    g_assert_cmpstr(again->database, ==, url->database);
    g_assert_cmpstr(again->guest, ==, url->guest);
    g_assert_cmpstr(again->addresses, ==, url->addresses);
    g_assert_cmpuint(again->options->len, ==, url->options->len);
}

static void
read_any(const char *text)
{
    g_autofree char *scheme = url_scheme(text);
    g_autofree char *path = url_file_path(text, NULL);
    g_autofree char *name = database_name(text);
    g_autoptr(GError) error = NULL;
    g_autoptr(Url) url = scheme ? url_parse(text, &error) : NULL;
    RedisPlace place;

    assert_text(name);
    if (strstr(text, "://") == NULL && *text != '~')
        g_assert_cmpstr(path, ==, text);
    if (url != NULL && (url->host == NULL || url->host[strspn(url->host, HOST_BYTES)] == '\0'))
        check_round_trip(url);
    if (url == NULL && scheme != NULL)
        assert_error(error);
    if (redis_place_read(&place, text, NULL))
        g_assert_true(place.patience > 0 && (place.socket_path || place.url->host));
    redis_place_clear(&place);
}

static void
assert_no_password(const char *shown)
{
    g_assert_true(strstr(shown, OPENING) == NULL && strstr(shown, CLOSING) == NULL);
}

/* @written must be read as @password, unless that is NULL. Either way, none of it is shown. */
static void
check_password(const char *written, const char *password)
{
    g_autofree char *text = g_strconcat("postgres://ana:", written, "@host:1/shop?a=b", NULL);
    g_autofree char *name = database_name(text);
    g_autoptr(GError) error = NULL;
    g_autoptr(Url) url = url_parse(text, &error);

    assert_no_password(url ? name : error->message);
    if (password != NULL) {
        g_assert_nonnull(url);
        g_assert_cmpstr(url->password, ==, password);
        g_assert_cmpstr(name, ==, "postgres://host:1/shop");
    }
}

static void
check_model_password(const char *escaped, const char *password)
{
    g_autofree char *base_url = g_strconcat("https://ana:", escaped, "@host/v1", NULL);
    g_autofree char *complaint = g_strconcat("wrong password: ", password, NULL);
    g_autofree char *shown = redact_for_message(&(Model){.base_url = base_url}, complaint);

    assert_text(shown);
    if (g_utf8_validate(password, -1, NULL))
        assert_no_password(shown);
}

static void
read_url(const char *bytes, size_t size)
{
    g_autofree char *password = g_strconcat(OPENING, bytes, CLOSING, NULL);
    g_autofree char *escaped = g_uri_escape_string(password, NULL, FALSE);
    /* Pasted as it is, a password may hold an escape, or what reads as a host and its options. */
    const gboolean is_plain = strchr(bytes, '%') == NULL && strchr(bytes, '=') == NULL;

    read_any(bytes);
    /* The fuzzer learns them from strstr(), and would put them where no password is. */
    if (strcasestr(bytes, OPENING) != NULL || strcasestr(bytes, CLOSING) != NULL)
        return;
    check_password(escaped, password);
    check_password(password, is_plain ? password : NULL);
    /* Hiding costs the secret's length for each byte of a message, which has a limit. */
    if (size <= MAX_MODEL_PASSWORD_BYTES)
        check_model_password(escaped, password);
}

const Target URL_TARGET = {"url", .take_bytes = read_url};
