/* growth.c: find cost that grows faster than the input, which short inputs hide.
 *
 * It reads the clock, so CI does not use it. */
#include "fuzz.h"

#include <time.h>

#define FIRST_BYTES 4000
#define LAST_BYTES 256000
#define STEP 4
/* Linear cost grows by STEP, and quadratic cost by its square. */
#define MAX_GROWTH 9
/* Growth counts only once it is felt. */
#define FELT_SECONDS 1.0

static double
seconds_with_copies(const Target *target, const char *bytes, size_t size, size_t start,
                    size_t length, size_t wanted)
{
    g_autoptr(GString) input = g_string_new_len(bytes, (gssize)start);
    clock_t before;

    for (size_t added = 0; added < wanted; added += length)
        g_string_append_len(input, bytes + start, (gssize)length);
    g_string_append_len(input, bytes + start, (gssize)(size - start));
    before = clock();
    target_run(target, input->str, input->len);
    return (double)(clock() - before) / CLOCKS_PER_SEC;
}

void
check_growth(const Target *target, const char *bytes, size_t size)
{
    guint32 seed = seed_of(bytes, size);
    const size_t start = seed % size;
    const size_t length = draw_length(&seed, size - start);
    double last = seconds_with_copies(target, bytes, size, start, length, FIRST_BYTES);

    for (size_t wanted = (size_t)FIRST_BYTES * STEP; wanted <= LAST_BYTES; wanted *= STEP) {
        const double seconds = seconds_with_copies(target, bytes, size, start, length, wanted);

        if (seconds > MAX_GROWTH * last && seconds > FELT_SECONDS)
            g_error("%zu bytes of \"%s\" after \"%s\" took %.3f s, and a quarter of them %.3f s",
                    wanted, g_strescape(g_strndup(bytes + start, length), NULL),
                    g_strescape(g_strndup(bytes, start), NULL), seconds, last);
        if (seconds < STEP * last * 1.5)
            return;
        last = seconds;
    }
}
