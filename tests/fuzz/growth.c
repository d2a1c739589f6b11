/* growth.c: find cost that grows faster than the input, which short inputs hide.
 *
 * Usage: growth TARGET SECONDS WORDS INPUT...   where NULs part the words
 *        growth TARGET INPUT                    runs it once, for a profiler
 *
 * It repeats one or two pieces inside an input, in an ordinary build. It reads the clock, so CI
 * does not use it. */
#include "fuzz.h"

#include <fcntl.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define FIRST_BYTES 2000
#define LAST_BYTES 600000
#define STEP 4
/* Linear cost grows by STEP, and quadratic cost by its square. */
#define SUSPECT_GROWTH 6
#define MAX_GROWTH 9
#define NOISE_SECONDS 0.0005
/* Growth counts once it is felt. Some costs grow until a budget stops them, so that takes more
 * before the last size. */
#define FELT_SECONDS 0.3
#define BUDGET_SECONDS 2
#define MAX_FINDINGS 3
#define MAX_WORDS 3
#define MAX_PIECE_BYTES 40

typedef struct {
    const GString *base;
    size_t places[2]; /* in order */
    GString *pieces[2];
} Recipe;

static double
processor_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

static size_t
draw(size_t limit)
{
    return (size_t)g_random_int_range(0, (gint32)limit);
}

/* Mostly between words. */
static size_t
draw_place(const GString *base, size_t from, size_t reach)
{
    size_t place = from + draw(MIN(base->len - from, reach) + 1);
    const gboolean keeps_words = draw(4) > 0;

    while (keeps_words && place > 0 && g_ascii_isalnum(base->str[place - 1]) &&
           g_ascii_isalnum(base->str[place]))
        place++;
    return place;
}

/* What follows @place, or some words. */
static GString *
draw_piece(const GString *base, size_t place, const GPtrArray *words)
{
    GString *piece = g_string_new(NULL);

    if (g_random_boolean())
        g_string_append_len(piece, base->str + place,
                            (gssize)(draw_place(base, place, MAX_PIECE_BYTES) - place));
    for (size_t left = piece->len > 0 ? 0 : 1 + draw(MAX_WORDS); left > 0; left--)
        g_string_append(piece, words->pdata[draw(words->len)]);
    return piece;
}

/* The input is saved first, in case it crashes. */
static double
seconds_at(const Target *target, const Recipe *recipe, size_t wanted, const char *path)
{
    g_autoptr(GString) input = g_string_new(NULL);
    const size_t copies = wanted / (recipe->pieces[0]->len + recipe->pieces[1]->len);
    const int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    size_t copied = 0;
    double before;

    for (size_t i = 0; i < G_N_ELEMENTS(recipe->pieces); copied = recipe->places[i++]) {
        g_string_append_len(input, recipe->base->str + copied,
                            (gssize)(recipe->places[i] - copied));
        for (size_t copy = 0; copy < copies; copy++)
            g_string_append_len(input, recipe->pieces[i]->str, (gssize)recipe->pieces[i]->len);
    }
    g_string_append_len(input, recipe->base->str + copied, (gssize)(recipe->base->len - copied));
    overwrite_file(file, input->str, input->len);
    close(file);
    before = processor_seconds();
    target_run(target, input->str, input->len);
    return processor_seconds() - before;
}

static gboolean
grows_too_fast(const Target *target, const Recipe *recipe, const char *path)
{
    const double fixed = seconds_at(target, recipe, 0, path);
    double last = 0;

    for (size_t wanted = FIRST_BYTES; wanted <= LAST_BYTES; wanted *= STEP) {
        const double seconds = seconds_at(target, recipe, wanted, path) - fixed;

        if (seconds > MAX_GROWTH * last &&
            seconds > (wanted * STEP > LAST_BYTES ? FELT_SECONDS : BUDGET_SECONDS)) {
            g_autofree char *first = g_strescape(recipe->pieces[0]->str, NULL);
            g_autofree char *second = g_strescape(recipe->pieces[1]->str, NULL);

            printf("%s: %zu bytes of \"%s\" and \"%s\" took %.2f s, and a quarter of them %.2f s\n",
                   path, wanted, first, second, seconds, last);
            return TRUE;
        }
        if (last > NOISE_SECONDS && seconds < SUSPECT_GROWTH * last)
            break;
        last = seconds;
    }
    return FALSE;
}

static GString *
read_file(const char *path)
{
    g_autofree char *bytes = NULL;
    gsize size = 0;

    g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    return g_string_new_len(bytes, (gssize)size);
}

static int
search(const Target *target, double seconds, const GPtrArray *words, char **inputs)
{
    guint findings = 0;
    guint runs = 0;

    for (; processor_seconds() < seconds && findings < MAX_FINDINGS; runs++) {
        g_autoptr(GString) base = read_file(inputs[draw(g_strv_length(inputs))]);
        const size_t place = draw_place(base, 0, base->len);
        const size_t later = draw_place(base, place, base->len);
        g_autoptr(GString) first = draw_piece(base, place, words);
        g_autoptr(GString) second = draw(3) ? g_string_new(NULL) : draw_piece(base, later, words);
        g_autofree char *path = g_strdup_printf("slow-%u", findings + 1);

        findings +=
            (guint)grows_too_fast(target, &(Recipe){base, {place, later}, {first, second}}, path);
    }
    printf("%s, growth: %u inputs in %.0f s\n", target->name, runs, processor_seconds());
    return findings > 0;
}

int
main(int argc, char **argv)
{
    const Target *target = target_prepare(argc >= 3 ? argv[1] : "");
    g_autoptr(GString) text = read_file(argv[argc > 3 ? 3 : 2]);
    g_autoptr(GPtrArray) words = g_ptr_array_new();

    if (argc <= 4) {
        target_run(target, text->str, text->len);
        return 0;
    }
    for (char *word = text->str; word < text->str + text->len; word += strlen(word) + 1)
        g_ptr_array_add(words, word);
    return search(target, g_ascii_strtod(argv[2], NULL), words, argv + 4);
}
