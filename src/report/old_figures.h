/* figures.h: find a number in prose that the result does not hold.
 *
 * A number passes if it is a cell, rounded or as a percentage, the count of rows, or is
 * written in a text cell, the SQL or the question. Sums and other derivations do not
 * pass, and neither names nor numbers in words are read. */
#pragma once

#include "base/result.h"

typedef struct Figures Figures;

Figures *figures_new(const AskdbQuery *result, const char *question);
void figures_free(Figures *figures);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Figures, figures_free)

/* The offset of the first such number at or after @start, or the length of @text. While
 * @is_growing, a number at the very end is not yet known, so it counts as one. */
size_t figures_find_untraced(const Figures *figures, const char *text, size_t start,
                             gboolean is_growing);
