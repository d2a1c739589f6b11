/* random_text.h: text made of the pieces that trouble a parser, from a fixed seed. */
#pragma once

#include <glib.h>

#define SEED 3

static inline char *
random_text(GRand *generator, const char *const *pieces, int max_pieces)
{
    const int choices = (int)g_strv_length((char **)pieces);
    GString *text = g_string_new(NULL);

    for (int count = g_rand_int_range(generator, 0, max_pieces); count > 0; count--)
        g_string_append(text, pieces[g_rand_int_range(generator, 0, choices)]);
    return g_string_free(text, FALSE);
}
