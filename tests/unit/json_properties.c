#include "base/json.h"
#include "random_text.h"

#include <math.h>

#define ROUNDS 20000

static const char *const PIECES[] = {"a", "\"", "\\", "\n", "\t", "\x7f", "\xc2\x9b",
                                     "£", "北", "[",  "{",  ":",  ",",    NULL};

static char *
shortest_digits(double number)
{
    char *digits = NULL;

    for (int precision = 15; digits == NULL || g_ascii_strtod(digits, NULL) != number;
         precision++) {
        g_free(digits);
        digits = g_strdup_printf("%.*g", precision, number);
    }
    return digits;
}

static double
random_number(GRand *generator)
{
    const double whole =
        trunc(g_rand_double_range(generator, -1, 1) * pow(10, g_rand_int_range(generator, 0, 19)));
    const double number = whole / pow(10, g_rand_int_range(generator, 0, 22));

    return g_rand_boolean(generator) ? number : nextafter(number, 1);
}

static void
test_a_number_has_the_digits_that_printf_gives(void)
{
    g_autoptr(GRand) generator = g_rand_new_with_seed(SEED);

    for (int round = 0; round < ROUNDS; round++) {
        const double number = random_number(generator);
        g_autofree char *digits = shortest_digits(number);
        g_autofree char *expected = g_strconcat(digits, strpbrk(digits, ".e") ? "" : ".0", NULL);
        g_autoptr(GString) json = g_string_new(NULL);

        emit_double(json, number);
        g_assert_cmpstr(json->str, ==, expected);
    }
}

static void
test_a_tree_reads_back(void)
{
    g_autoptr(GRand) generator = g_rand_new_with_seed(SEED);

    for (int round = 0; round < ROUNDS / 10; round++) {
        g_autofree char *key = random_text(generator, PIECES, 4);
        g_autofree char *text = random_text(generator, PIECES, 12);
        g_autoptr(json_t) tree = json_pack(
            "[{s[s{}[]]} s o f I I n b b]", key, text, text, json_stringn(text, strlen(text) + 1),
            random_number(generator), (json_int_t)(gint32)g_rand_int(generator),
            (json_int_t)G_MININT64, TRUE, FALSE);
        g_autofree char *written = dump_json(tree);
        g_autoptr(json_t) read = json_loads(written, JSON_ALLOW_NUL, NULL);

        g_assert_true(json_equal(tree, read));
        for (const char *at = written; *at != '\0'; at = g_utf8_next_char(at))
            g_assert_false(g_unichar_iscntrl(g_utf8_get_char(at)));
    }
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/json/number", test_a_number_has_the_digits_that_printf_gives);
    g_test_add_func("/json/tree", test_a_tree_reads_back);
    return g_test_run();
}
