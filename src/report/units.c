/* units.c: whether a figure is a column's value, as a percentage or in another unit. */
#include "base/text.h"
#include "report/sentence.h"

#include <math.h>

static double
seconds_in(const Words *name)
{
    static const double SECONDS[] = {1e-3, 1e-3, 1e-3, 1, 1, 1, 60, 60, 3600, 86400};

    for (int i = 0; i < (int)name->len; i++) {
        const int place = word_place(word_at(name, i), "ms milliseconds millis seconds secs sec "
                                                       "minutes mins hours days");

        if (place >= 0)
            return SECONDS[place];
    }
    return 0;
}

static gboolean
fits_as_percentage(const Figure *figure, const Shape *shape, const ColumnShape *column,
                   double number)
{
    const char *sql = shape->result->sql;
    const gboolean is_rate = (column->cues & CUE_RATE) != 0;

    if ((is_rate || (!column->is_whole && fabs(number) <= 1)) &&
        figure_matches(figure, number * 100))
        return TRUE;
    return figure_matches(figure, number) &&
           (is_rate || strstr(sql, "100") != NULL ||
            !text_contains_any(sql, (const char *[]){"count(", "sum(", NULL}) ||
            (!column->is_whole && strchr(sql, '/') != NULL));
}

static gboolean
fits_converted(const Figure *figure, const Shape *shape, const ColumnShape *column, double number)
{
    if (figure->unit == UNIT_BYTES)
        return figure_matches(figure, number / figure->unit_size) ||
               figure_matches(figure, number / pow(1024, log10(figure->unit_size) / 3));
    if (figure->unit == UNIT_MONEY)
        return column->is_whole && figure_matches(figure, number / 100) &&
               text_contains_ignoring_case(shape->result->sql, "cents");
    if (figure->unit != UNIT_SECONDS)
        return FALSE;
    if (seconds_in(column->name) > 0)
        return figure_matches(figure, number * seconds_in(column->name) / figure->unit_size);
    /* An alias may have dropped the unit. */
    return (figure_matches(figure, number / figure->unit_size) &&
            text_contains_any(shape->result->sql, (const char *[]){"sec", "duration", NULL})) ||
           (figure_matches(figure, number / 1e3 / figure->unit_size) &&
            text_contains_any(shape->result->sql, (const char *[]){"milli", "_ms", NULL}));
}

gboolean
figure_fits(const Figure *figure, const Shape *shape, guint column, double number)
{
    if (isnan(number) || figure->sign * number < 0)
        return FALSE;
    if (figure->unit == UNIT_PERCENT || figure->unit == UNIT_POINTS)
        return fits_as_percentage(figure, shape, &shape->columns[column], number);
    return figure_matches(figure, number) ||
           fits_converted(figure, shape, &shape->columns[column], number);
}
