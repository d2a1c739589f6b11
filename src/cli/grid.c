#include "cli/grid.h"

#include "cli/terminal.h"

static gboolean
has_control_character(const char *text)
{
    for (; *text != '\0'; text = g_utf8_next_char(text)) {
        if (g_unichar_iscntrl(g_utf8_get_char(text)) && strchr("\t\r\n", *text) == NULL)
            return TRUE;
    }
    return FALSE;
}

static void
append_csv_field(GString *text, const Cell *cell)
{
    g_autoptr(GString) field = g_string_new(NULL);
    const char *first;

    if (cell->text == NULL)
        return;
    /* A spreadsheet would run it as a formula. */
    first = cell->text + strspn(cell->text, " ");
    if (!cell->is_number && *first != '\0' && strchr("=+-@\t\r\n", *first) != NULL)
        g_string_append_c(field, '\'');
    if (has_control_character(cell->text))
        append_inert(field, cell->text, TRUE);
    else
        g_string_append(field, cell->text);
    /* Quotes also tell an empty string from NULL. */
    if (field->len > 0 && strpbrk(field->str, ",;\"\r\n\t") == NULL) {
        g_string_append(text, field->str);
        return;
    }
    g_string_append_c(text, '"');
    for (const char *at = field->str; *at != '\0'; at++)
        g_string_append_len(text, *at == '"' ? "\"\"" : at, *at == '"' ? 2 : 1);
    g_string_append_c(text, '"');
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

void
append_markdown_text(GString *text, const char *untrusted, gboolean is_cell)
{
    g_autoptr(GString) inert = g_string_new(NULL);

    append_inert(inert, untrusted, !is_cell);
    for (const char *at = inert->str; *at != '\0'; at++) {
        const gboolean is_inside_word =
            at > inert->str && g_ascii_isalnum(at[-1]) && g_ascii_isalnum(at[1]);

        if (*at == '<') {
            g_string_append(text, "&lt;");
            continue;
        }
        if (strchr(is_cell ? "\\[]|*_`~&" : "\\[]", *at) != NULL && !(*at == '_' && is_inside_word))
            g_string_append_c(text, '\\');
        g_string_append_c(text, *at);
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

void
append_query_rows(GString *text, const AskdbQuery *query, Format format, size_t max_rows)
{
    const size_t columns = askdb_query_column_count(query);
    const size_t total = askdb_query_row_count(query);
    const size_t rows = MIN(total, max_rows);
    g_autofree Cell *cells = g_new0(Cell, (rows + 1) * columns);
    g_autofree char *footer = g_strdup_printf(
        "(%zu row%s%s%s)", total, total == 1 ? "" : "s",
        askdb_query_truncation(query) ? ", cut" : "",
        rows < total ? "; these are the first. \"askdb sql\", /sql or a pipe shows all" : "");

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
    append_grid(text, &(Grid){columns, rows, cells}, format);
    if (format == FORMAT_TABLE) {
        append_styled(text, OUT, STYLE_DIM, footer);
        g_string_append_c(text, '\n');
    }
}
