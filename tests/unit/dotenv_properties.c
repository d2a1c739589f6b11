#include "base/dotenv.h"
#include "random_text.h"

#define ROUNDS 10000

static const char *const PIECES[] = {"A",    "=", "export ", " ",  "#", "\n",
                                     "\r\n", "'", "\"",      "\\", "é", NULL};

static void
test_any_text_parses(void)
{
    g_autoptr(GRand) generator = g_rand_new_with_seed(SEED);

    for (int round = 0; round < ROUNDS; round++) {
        g_autofree char *text = random_text(generator, PIECES, 30);
        g_autoptr(GArray) assignments = dotenv_parse(text);

        for (guint i = 1; i < assignments->len; i++)
            g_assert_cmpuint(g_array_index(assignments, Assignment, i - 1).line, <,
                             g_array_index(assignments, Assignment, i).line);
    }
}

static void
test_a_quoted_value_round_trips(void)
{
    g_autoptr(GRand) generator = g_rand_new_with_seed(SEED);

    for (int round = 0; round < ROUNDS; round++) {
        g_autofree char *value = random_text(generator, PIECES, 12);
        g_autoptr(GString) text = g_string_new(value);
        g_autoptr(GArray) assignments = NULL;

        g_string_replace(text, "\\", "\\\\", 0);
        g_string_replace(text, "\"", "\\\"", 0);
        g_string_append(g_string_prepend(text, "X=\""), "\" # note\nY=1");
        assignments = dotenv_parse(text->str);
        g_assert_cmpuint(assignments->len, ==, 2);
        g_assert_cmpstr(g_array_index(assignments, Assignment, 0).value, ==, value);
    }
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/dotenv/any-text-parses", test_any_text_parses);
    g_test_add_func("/dotenv/quoted-value", test_a_quoted_value_round_trips);
    return g_test_run();
}
