/* grid.h: rows for a person, a spreadsheet or a Markdown page. */
#pragma once

#include "cli/cli.h"

typedef struct {
    const char *text; /* NULL for SQL's NULL */
    gboolean is_number;
} Cell;

typedef struct {
    size_t columns;
    size_t rows;
    const Cell *cells; /* the headings, then row after row */
} Grid;

static inline const Cell *
grid_cell(const Grid *grid, size_t line, size_t column)
{
    return &grid->cells[line * grid->columns + column];
}

/* @format is table, CSV or Markdown. */
void append_grid(GString *text, const Grid *grid, Format format);
/* Leaves out the rows past @max_lines, but never the first. */
void append_query_rows(GString *text, const AskdbQuery *query, Format format, size_t max_lines);

/* aligned.c: in columns, or a value a line where they would not fit the terminal. */
void append_aligned(GString *text, const Grid *grid);
size_t aligned_lines_per_row(const Grid *grid);
