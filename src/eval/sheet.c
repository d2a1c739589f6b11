/* sheet.c: decide which values are equal.
 *
 * Rounding would part two close numbers that lie on either side of a step. So all the numbers are
 * sorted together, and each run of close ones gets one code. Where they lie so densely that a run's
 * ends are not close, as coordinates do, it is parted at its wider gaps. */
#include "eval/sheet.h"

#include <math.h>

#define RELATIVE_TOLERANCE 1e-6
/* Half a cent: a millionth of a large sum would hide a missing row. */
#define MOST_TOLERANCE 0.005
#define LEAST_TOLERANCE 1e-9
/* What the order of its terms can do to a sum of doubles. */
#define ROUNDING_ERROR 1e-13
#define MAX_EXACT_INTEGER 9007199254740992.0
#define MAX_EXACT_DIGITS 15

typedef struct {
    double number;
    guint64 *code;
} NumberCell;

/* Within @share of the tolerance. */
static gboolean
are_close(double low, double high, double share)
{
    const double size = MAX(fabs(low), fabs(high));

    if (low == floor(low) && high == floor(high))
        return low == high;
    return high - low <=
           share * MAX(CLAMP(size * RELATIVE_TOLERANCE, LEAST_TOLERANCE, MOST_TOLERANCE),
                       size * ROUNDING_ERROR);
}

/* As a year is, whether it comes from strftime() or from EXTRACT. "007" stays text. */
static gboolean
spells_integer(const char *text)
{
    const char *digits = text + (*text == '-');
    const size_t length = strspn(digits, G_CSET_DIGITS);

    return digits[length] == '\0' && length >= 1 && length <= MAX_EXACT_DIGITS &&
           (*digits != '0' || g_str_equal(text, "0"));
}

static gboolean
read_number(const Value *value, gboolean is_tolerant, double *number)
{
    *number = value->number;
    if (value->type == ASKDB_VALUE_TEXT && is_tolerant && spells_integer(value->text)) {
        *number = g_ascii_strtod(value->text, NULL);
        return TRUE;
    }
    /* Past what a double holds, an exact number is its digits. */
    return (value_is_number(value) || value->type == ASKDB_VALUE_BOOLEAN) && isfinite(*number) &&
           (value->type == ASKDB_VALUE_REAL || fabs(*number) < MAX_EXACT_INTEGER);
}

/* FNV-1a. */
static guint64
code_of_text(const Value *value)
{
    guint64 code = 0xcbf29ce484222325U + (value->type == ASKDB_VALUE_BLOB);

    for (const char *at = value->text; at != NULL && *at != '\0'; at++)
        code = (code ^ (guchar)*at) * 0x100000001b3U;
    return value->text ? code : 0;
}

static int
compare_cells(const void *first, const void *second)
{
    const double one = ((const NumberCell *)first)->number;
    const double other = ((const NumberCell *)second)->number;

    return (one > other) - (one < other);
}

static void
fill(Sheet *sheet, const AskdbQuery *result, gboolean is_tolerant, GArray *numbers)
{
    *sheet = (Sheet){askdb_query_row_count(result), result->columns->len,
                     g_new(guint64, result->values->len + 1)};
    for (size_t row = 0; row < sheet->rows; row++) {
        for (size_t column = 0; column < sheet->columns; column++) {
            const Value *value = result_value(result, row, column);
            NumberCell cell = {0, &sheet->codes[column * sheet->rows + row]};

            if (read_number(value, is_tolerant, &cell.number))
                g_array_append_val(numbers, cell);
            else
                *cell.code = code_of_text(value);
        }
    }
}

/* NOLINTBEGIN(misc-no-recursion): as deep as @count has bits, since @share halves. */
static void
code_runs(const NumberCell *cells, size_t count, double share, guint64 *run)
{
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && are_close(cells[end - 1].number, cells[end].number, share))
            end++;
        if (!are_close(cells[first].number, cells[end - 1].number, 1)) {
            code_runs(cells + first, end - first, share / 2, run);
            continue;
        }
        ++*run;
        for (size_t i = first; i < end; i++)
            *cells[i].code = scramble(*run);
    }
}
/* NOLINTEND(misc-no-recursion) */

void
sheets_fill(Sheet *const *sheets, const AskdbQuery *const *results, size_t count,
            gboolean is_tolerant)
{
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(NumberCell));
    guint64 run = 0;

    for (size_t i = 0; i < count; i++)
        fill(sheets[i], results[i], is_tolerant, numbers);
    g_array_sort(numbers, compare_cells);
    code_runs((const NumberCell *)numbers->data, numbers->len, is_tolerant ? 1 : 0, &run);
}

void
sheet_clear(Sheet *sheet)
{
    g_free(sheet->codes);
}
