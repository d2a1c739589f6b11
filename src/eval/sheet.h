/* sheet.h: results as 64-bit codes, which are equal where the values count as equal. */
#pragma once

#include "base/result.h"

typedef struct {
    size_t rows;
    size_t columns;
    guint64 *codes; /* column after column */
} Sheet;

/* Codes can be compared only among the sheets of one call. Without @is_tolerant, numbers must be
 * the same double, and are never text. */
void sheets_fill(Sheet *const *sheets, const AskdbQuery *const *results, size_t count,
                 gboolean is_tolerant);
void sheet_clear(Sheet *sheet);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sheet, sheet_clear)

/* SplitMix64's finaliser. Sums of its values stand for multisets. */
static inline guint64
scramble(guint64 code)
{
    code += 0x9e3779b97f4a7c15U;
    code = (code ^ (code >> 30)) * 0xbf58476d1ce4e5b9U;
    code = (code ^ (code >> 27)) * 0x94d049bb133111ebU;
    return code ^ (code >> 31);
}

static inline const guint64 *
sheet_column(const Sheet *sheet, size_t column)
{
    return sheet->codes + column * sheet->rows;
}
