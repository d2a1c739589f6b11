/* aligned.c: lay rows out for reading. The rules are ASCII, since box characters are
 * double-width in some East Asian terminals. */
#include "cli/grid.h"
#include "cli/terminal.h"

#define SEPARATOR " | "
/* One long value must not pad every other row to its length. */
#define MAX_PADDED_WIDTH 240
#define MAX_LABEL_CHARACTERS 40

static const char *
shown_text(GString *scratch, const Cell *cell)
{
    if (cell->text == NULL)
        return "NULL";
    if (g_str_equal(cell->text, "NULL"))
        return "'NULL'";
    append_inert(g_string_truncate(scratch, 0), cell->text, FALSE);
    return scratch->str;
}

static void
append_repeated(GString *text, char character, size_t count)
{
    while (count-- > 0)
        g_string_append_c(text, character);
}

static void
append_padded(GString *text, const char *shown, Style style, size_t width, gboolean is_right)
{
    const size_t padding = width - MIN(width, display_width(shown));

    append_repeated(text, ' ', is_right ? padding : 0);
    append_styled(text, OUT, style, shown);
    append_repeated(text, ' ', is_right ? 0 : padding);
}

static void
append_records(GString *text, const Grid *grid, GString *scratch)
{
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
    size_t width = 0;

    for (size_t column = 0; column < grid->columns; column++) {
        const char *name = shown_text(scratch, grid_cell(grid, 0, column));

        g_ptr_array_add(
            labels, g_utf8_substring(name, 0, MIN(g_utf8_strlen(name, -1), MAX_LABEL_CHARACTERS)));
        width = MAX(width, display_width(labels->pdata[column]));
    }
    for (size_t line = 1; line <= grid->rows; line++) {
        g_string_printf(scratch, "-[ row %zu ]-\n", line);
        append_styled(text, OUT, STYLE_DIM, scratch->str);
        for (size_t column = 0; column < grid->columns; column++) {
            const Cell *cell = grid_cell(grid, line, column);

            append_padded(text, labels->pdata[column], STYLE_BOLD, width, FALSE);
            append_styled(text, OUT, STYLE_DIM, SEPARATOR);
            append_styled(text, OUT, cell->text ? STYLE_PLAIN : STYLE_DIM,
                          shown_text(scratch, cell));
            g_string_append_c(text, '\n');
        }
    }
}

typedef struct {
    size_t width;
    gboolean has_text;
    gboolean has_number;
} Shape;

static void
append_line(GString *text, const Grid *grid, size_t line, const Shape *shapes, GString *scratch)
{
    for (size_t column = 0; column < grid->columns; column++) {
        const Cell *cell = grid_cell(grid, line, column);
        const gboolean is_right = shapes[column].has_number && !shapes[column].has_text;
        const gboolean is_last = column + 1 == grid->columns;
        const Style value_style = cell->text ? STYLE_PLAIN : STYLE_DIM;

        append_padded(text, shown_text(scratch, cell), line == 0 ? STYLE_BOLD : value_style,
                      is_last && !is_right ? 0 : shapes[column].width, is_right);
        append_styled(text, OUT, is_last ? STYLE_PLAIN : STYLE_DIM, is_last ? "\n" : SEPARATOR);
    }
}

static Shape *
measure_columns(const Grid *grid)
{
    Shape *shapes = g_new0(Shape, grid->columns);
    g_autoptr(GString) scratch = g_string_new(NULL);

    for (size_t column = 0; column < grid->columns; column++) {
        for (size_t line = 0; line <= grid->rows; line++) {
            const Cell *cell = grid_cell(grid, line, column);
            const size_t width = display_width(shown_text(scratch, cell));

            shapes[column].width = MAX(shapes[column].width, MIN(width, MAX_PADDED_WIDTH));
            shapes[column].has_number |= cell->is_number;
            shapes[column].has_text |= line > 0 && cell->text != NULL && !cell->is_number;
        }
    }
    return shapes;
}

static gboolean
is_too_wide(const Grid *grid, const Shape *shapes)
{
    const size_t room = terminal_width(OUT);
    size_t width = 0;

    for (size_t column = 0; column < grid->columns; column++)
        width += shapes[column].width + (column > 0 ? strlen(SEPARATOR) : 0);
    return room > 0 && width > room && grid->rows > 0;
}

size_t
aligned_lines_per_row(const Grid *grid)
{
    g_autofree Shape *shapes = measure_columns(grid);

    return is_too_wide(grid, shapes) ? grid->columns + 1 : 1;
}

void
append_aligned(GString *text, const Grid *grid)
{
    g_autofree Shape *shapes = measure_columns(grid);
    g_autoptr(GString) scratch = g_string_new(NULL);
    g_autoptr(GString) rule = g_string_new(NULL);

    if (is_too_wide(grid, shapes)) {
        append_records(text, grid, scratch);
        return;
    }
    for (size_t column = 0; column < grid->columns; column++)
        append_repeated(g_string_append(rule, column > 0 ? "-+-" : ""), '-', shapes[column].width);
    append_line(text, grid, 0, shapes, scratch);
    append_styled(text, OUT, STYLE_DIM, rule->str);
    g_string_append_c(text, '\n');
    for (size_t line = 1; line <= grid->rows; line++)
        append_line(text, grid, line, shapes, scratch);
}
