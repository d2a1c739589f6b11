#include "cli/grid.h"

#include "cli/markdown.h"
#include "cli/terminal.h"

#define MAX_GROUPED_ROWS 1000

static void
append_csv_field(GString *text, const Cell *cell)
{
    char *field = cell->text ? askdb_csv_field(cell->text, cell->is_number) : NULL;

    g_string_append(text, field ? field : "");
    askdb_free(field);
}

static void
append_csv(GString *text, const Grid *grid)
{
    for (size_t line = 0; line <= grid->rows; line++) {
        /* An empty line would be skipped, and its row lost. */
        if (grid->columns == 1 && grid_cell(grid, line, 0)->text == NULL)
            g_string_append(text, "\"\"");
        for (size_t column = 0; column < grid->columns; column++) {
            append_csv_field(text, grid_cell(grid, line, column));
            g_string_append_c(text, column + 1 < grid->columns ? ',' : '\n');
        }
    }
}

static void
append_markdown(GString *text, const Grid *grid)
{
    for (size_t line = 0; line <= grid->rows; line++) {
        for (size_t column = 0; column < grid->columns; column++) {
            const char *value = grid_cell(grid, line, column)->text;

            g_string_append(text, column == 0 ? "| " : " | ");
            if (value != NULL)
                append_markdown_text(text, value, TRUE);
            else
                g_string_append(text, "*NULL*");
        }
        g_string_append(text, " |\n");
        for (size_t column = 0; line == 0 && column < grid->columns; column++)
            g_string_append(text, grid->rows > 0 && grid_cell(grid, 1, column)->is_number
                                      ? "| ---: "
                                      : "| --- ");
        g_string_append(text, line == 0 ? "|\n" : "");
    }
}

void
append_grid(GString *text, const Grid *grid, Format format)
{
    if (format == FORMAT_CSV)
        append_csv(text, grid);
    else if (format == FORMAT_MARKDOWN)
        append_markdown(text, grid);
    else
        append_aligned(text, grid);
}

/* The place of each row's group, by first appearance; or NULL if no value of @column repeats. */
static guint *
number_groups(const Grid *grid, size_t column, guint *count)
{
    g_autoptr(GHashTable) firsts = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree guint *groups = g_new(guint, grid->rows);

    for (size_t row = 0; row < grid->rows; row++) {
        const Cell *cell = grid_cell(grid, row + 1, column);
        const guint *first = cell->text ? g_hash_table_lookup(firsts, cell->text) : NULL;

        if (cell->text == NULL || cell->text[0] == '\0')
            return NULL;
        groups[row] = first ? *first : g_hash_table_size(firsts);
        if (first == NULL)
            g_hash_table_insert(firsts, (char *)cell->text, &groups[row]);
    }
    *count = g_hash_table_size(firsts);
    return *count < grid->rows ? g_steal_pointer(&groups) : NULL;
}

/* "X for each Y", over two text columns: Y is shown once, beside its first X. Rows that the
 * statement sorted some other way stay as they are. */
static void
group_cells(Cell *cells, size_t rows, gboolean may_reorder)
{
    g_autofree Cell *original = g_memdup2(cells, (rows + 1) * 2 * sizeof(Cell));
    const Grid grid = {2, rows, original};
    guint counts[2] = {G_MAXUINT, G_MAXUINT};
    g_autofree guint *by_first = number_groups(&grid, 0, &counts[0]);
    g_autofree guint *by_second = number_groups(&grid, 1, &counts[1]);
    const size_t column = counts[1] < counts[0];
    const guint *groups = column == 0 ? by_first : by_second;
    size_t line = 1;

    for (size_t row = 0; groups != NULL && row < rows; row++) {
        if (cells[2 * row + 2].is_number || cells[2 * row + 3].is_number ||
            (!may_reorder && row > 0 && groups[row] < groups[row - 1]))
            return;
    }
    for (guint group = 0; groups != NULL && group < counts[column]; group++) {
        const size_t first_line = line;

        for (size_t row = 0; row < rows; row++) {
            if (groups[row] != group)
                continue;
            memcpy(&cells[2 * line], grid_cell(&grid, row + 1, 0), 2 * sizeof(Cell));
            cells[2 * line + column].text = line == first_line ? cells[2 * line + column].text : "";
            line++;
        }
    }
}

static void
append_footer(GString *text, const AskdbQuery *query, size_t rows)
{
    const size_t total = askdb_query_row_count(query);
    g_autofree char *footer = g_strdup_printf(
        "(%zu row%s%s%s)", total, total == 1 ? "" : "s",
        askdb_query_truncation(query) ? ", cut" : "",
        rows < total ? "; these are the first. \"askdb sql\", /sql or a pipe shows all" : "");

    append_styled(text, OUT, STYLE_DIM, footer);
    g_string_append_c(text, '\n');
}

void
append_query_rows(GString *text, const AskdbQuery *query, Format format, size_t max_lines)
{
    const size_t columns = askdb_query_column_count(query);
    size_t rows = MIN(askdb_query_row_count(query), max_lines);
    g_autofree Cell *cells = g_new0(Cell, (rows + 1) * columns);

    for (size_t column = 0; column < columns; column++) {
        cells[column].text = askdb_query_column_name(query, column);
        for (size_t row = 0; row < rows; row++) {
            const AskdbValueType type = askdb_query_value_type(query, row, column);

            cells[(row + 1) * columns + column] =
                (Cell){askdb_query_value_text(query, row, column), type == ASKDB_VALUE_INTEGER ||
                                                                       type == ASKDB_VALUE_REAL ||
                                                                       type == ASKDB_VALUE_DECIMAL};
        }
    }
    if (max_lines < G_MAXSIZE)
        rows = MIN(rows, MAX(max_lines / aligned_lines_per_row(&(Grid){columns, rows, cells}), 1));
    /* A pipe gets every cell, so that each line stands alone. */
    if (format == FORMAT_TABLE && columns == 2 && rows <= MAX_GROUPED_ROWS &&
        terminal_width(OUT) > 0)
        group_cells(cells, rows, strcasestr(askdb_query_sql(query), "order by") == NULL);
    append_grid(text, &(Grid){columns, rows, cells}, format);
    if (format == FORMAT_TABLE)
        append_footer(text, query, rows);
}
