#include "base/error.h"
#include "db/url.h"
#include "random_text.h"

#define ROUNDS 10000

static const char *const PIECES[] = {"a", "5", ":", "@", "/", "?",   "#",   "&", "=",
                                     "%", "[", "]", ",", " ", "%40", "%00", "é", NULL};
/* What people paste unescaped. "?a=" would start the options, and "%40" is an escape. */
static const char *const RAW_PIECES[] = {"g", "Z", ":", "@", "/", "?",
                                         "#", "&", "%", "[", "é", NULL};

static void
test_any_text_parses_or_fails_without_quoting_it(void)
{
    g_autoptr(GRand) generator = g_rand_new_with_seed(SEED);

    for (int round = 0; round < ROUNDS; round++) {
        g_autofree char *before = random_text(generator, PIECES, 10);
        g_autofree char *after = random_text(generator, PIECES, 10);
        g_autofree char *text = g_strconcat("postgres://", before, "SECRET", after, NULL);
        g_autoptr(GError) error = NULL;
        g_autoptr(Url) url = url_parse(text, &error);

        g_assert_true((url == NULL) == error_is(error, ERROR_CONFIG));
        g_assert_true(url != NULL || strstr(error->message, "SECRET") == NULL);
    }
}

static void
check_password(const char *written, const char *password)
{
    g_autofree char *text =
        g_strconcat("jdbc:MySQL+x://ana:", written, "@[::1]:7,b/d%20b?o=p@q%26", NULL);
    g_autoptr(Url) url = url_parse(text, NULL);

    if (url == NULL)
        g_error("could not parse %s", text);
    g_assert_cmpstr(url->password, ==, *password ? password : NULL);
    g_assert_cmpstr(url->scheme, ==, "mysql");
    g_assert_cmpstr(url->user, ==, "ana");
    g_assert_cmpstr(url->host, ==, "::1,b");
    g_assert_cmpstr(url->port, ==, "7,");
    g_assert_cmpstr(url->database, ==, "d b");
    g_assert_cmpuint(url->options->len, ==, 1);
    g_assert_cmpstr(g_array_index(url->options, UrlOption, 0).value, ==, "p@q&");
}

static void
test_a_password_round_trips(void)
{
    g_autoptr(GRand) generator = g_rand_new_with_seed(SEED);

    for (int round = 0; round < ROUNDS; round++) {
        g_autofree char *any = random_text(generator, PIECES, 12);
        g_autofree char *escaped = g_uri_escape_string(any, NULL, FALSE);
        g_autofree char *raw = random_text(generator, RAW_PIECES, 12);

        check_password(escaped, any);
        check_password(raw, raw);
    }
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/url/any-text", test_any_text_parses_or_fails_without_quoting_it);
    g_test_add_func("/url/password", test_a_password_round_trips);
    return g_test_run();
}
