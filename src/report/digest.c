#include "report/digest.h"

#include "base/json.h"
#include "base/text.h"
#include "report/statistics.h"
#include "report/wording.h"

#include <math.h>

#define ROWS_IN_PREVIEW 15
#define MAX_CELL_CHARACTERS 200
#define MIN_CELL_CHARACTERS 20
#define MAX_NAME_CHARACTERS 60
/* What a column needs for its name, its figures and one value. */
#define BYTES_PER_COLUMN 150
#define MAX_MEASURES_TOLD 3

static void
append_value(GString *text, const Value *value, size_t max_characters)
{
    g_autofree char *clipped = value->text ? text_clip(value->text, max_characters) : NULL;

    if (value->type == ASKDB_VALUE_TEXT)
        emit_string(text, clipped);
    else if (value->type == ASKDB_VALUE_REAL && isfinite(value->number))
        word_real(text, value->number);
    else
        g_string_append(text, clipped ? clipped : "NULL");
}

static void
append_name(GString *text, const AskdbQuery *result, size_t column)
{
    g_autofree char *name =
        text_clip_line(askdb_query_column_name(result, column), MAX_NAME_CHARACTERS);

    g_string_append(text, name);
}

static void
append_range(GString *text, const Shape *shape, guint column)
{
    const Date *dates = shape->columns[column].dates;
    const Value *ends[2] = {NULL};
    double places[2] = {INFINITY, -INFINITY};

    for (guint row = 0; row < shape->rows; row++) {
        const Value *value = result_value(shape->result, row, column);
        const double place =
            dates && value->text ? date_position(&dates[row]) : shape_number(shape, row, column);

        for (int end = 0; end < 2; end++) {
            if (end == 0 ? place < places[end] : place > places[end]) {
                places[end] = place;
                ends[end] = value;
            }
        }
    }
    for (int end = 0; end < 2 && ends[end] != NULL; end++)
        append_value(g_string_append(text, end == 0 ? ", min " : ", max "), ends[end],
                     MAX_CELL_CHARACTERS);
}

static void
append_column_figures(GString *text, const Shape *shape, guint column)
{
    guint nulls = 0;

    for (guint row = 0; row < shape->rows; row++)
        nulls += result_value(shape->result, row, column)->text == NULL;
    append_name(g_string_append_c(text, '\n'), shape->result, column);
    g_string_append_printf(text, ": %u distinct, %u NULL",
                           shape_count_distinct(shape, column) - (nulls > 0), nulls);
    if (shape->columns[column].role == COLUMN_MEASURE)
        statistics_append_text(g_string_append(text, ", "), shape, column);
    else if (shape->columns[column].role != COLUMN_LABEL)
        append_range(text, shape, column);
}

static void
append_statistics(GString *text, const Shape *shape, size_t max_bytes)
{
    guint count = 0;

    for (guint column = 0;
         column < shape->width && count < MAX_MEASURES_TOLD && text->len < max_bytes; column++) {
        if (shape->columns[column].summary.count < 2)
            continue;
        if (count++ == 0)
            g_string_append_printf(text, "\nOver these %s:",
                                   shape->result->truncation ? "fetched rows, which are a part"
                                                             : "rows");
        append_name(g_string_append_c(text, '\n'), shape->result, column);
        statistics_append_text(g_string_append(text, ": "), shape, column);
    }
}

/* Returns how many rows were written: at least one, at most @max_rows. */
static size_t
append_rows(GString *text, const AskdbQuery *result, size_t columns, size_t max_rows,
            size_t max_bytes)
{
    const size_t cell = CLAMP(max_bytes / columns / 4, MIN_CELL_CHARACTERS, MAX_CELL_CHARACTERS);
    size_t row = 0;

    for (size_t column = 0; column < columns; column++)
        append_name(g_string_append(text, column == 0 ? "\n" : " | "), result, column);
    for (; row < MIN(askdb_query_row_count(result), max_rows); row++) {
        const size_t kept = text->len;

        for (size_t column = 0; column < columns; column++)
            append_value(g_string_append(text, column == 0 ? "\n" : " | "),
                         result_value(result, row, column), cell);
        if (row > 0 && text->len > max_bytes) {
            g_string_truncate(text, kept);
            break;
        }
    }
    return row;
}

char *
digest_result(const AskdbQuery *result, size_t max_bytes)
{
    const size_t rows = askdb_query_row_count(result);
    const size_t columns = MIN(result->columns->len, MAX(max_bytes / BYTES_PER_COLUMN, 1));
    GString *text = g_string_new(NULL);
    const Shape *shape = shape_for(result);
    size_t lead;

    if (result_is_empty(result))
        return g_string_free(g_string_append(text, "The result is empty: 0 rows."), FALSE);
    if (result->truncation != NULL)
        g_string_append_printf(text, "%s The true number of rows is unknown.", result->truncation);
    else if (rows > 1)
        g_string_append_printf(text, "The result has %zu rows.", rows);
    else /* Told of "1 row" that holds a count, a small model answers "1". */
        g_string_append(text, "The result is:");
    if (columns < result->columns->len)
        g_string_append_printf(text, " Only %zu of its %u columns are shown here.", columns,
                               result->columns->len);
    lead = text->len;
    if (append_rows(text, result, columns, MAX_ROWS_SHOWN_WHOLE, max_bytes) < rows) {
        size_t shown;

        shown = append_rows(g_string_truncate(text, lead), result, columns, ROWS_IN_PREVIEW,
                            max_bytes / 2);
        g_string_append_printf(
            text, "\n(Only the first %zu are shown here.) Over all %zu %s:", shown, rows,
            result->truncation ? "fetched rows, which are a part" : "rows");
        for (guint column = 0; column < columns && text->len < max_bytes; column++)
            append_column_figures(text, shape, column);
    } else {
        append_statistics(text, shape, max_bytes);
    }
    return g_string_free(text, FALSE);
}
