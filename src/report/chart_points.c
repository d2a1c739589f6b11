/* chart_points.c: turn rows into no more points than a chart can show. */
#include "base/text.h"
#include "report/plot.h"

#include <math.h>

#define MAX_POINTS 1000
#define MAX_SLICES 12
#define MAX_TIME_BARS 120
#define MAX_BINS 20
#define MAX_NAME_CHARACTERS 60

static Point *
point_at(const Plot *plot, guint index)
{
    return &g_array_index(plot->points, Point, index);
}

static const char *
keep_name(const Plot *plot, const char *text)
{
    g_autofree char *clipped = text_clip_line(text ? text : "NULL", MAX_NAME_CHARACTERS);

    return g_string_chunk_insert_const(plot->strings, clipped);
}

static Axis
find_time_axis(const Plot *plot)
{
    const Date *dates = plot->shape->columns[plot->x].dates;
    Axis axis = AXIS_MONTHS;

    for (guint row = 0; row < plot->shape->rows; row++) {
        const Date *date = &dates[row];

        /* On a scale of time, whole years would get ticks between them. */
        if (result_value(plot->shape->result, row, plot->x)->text != NULL &&
            (date->year == 0 || date->month == 0 || date->month != date->last_month ||
             date->is_swapped))
            return AXIS_STEPS;
        axis = MAX(axis, date->minute > 1 ? AXIS_TIMES : date->day > 1 ? AXIS_DAYS : AXIS_MONTHS);
    }
    return axis;
}

static Axis
find_axis(const Plot *plot)
{
    const gboolean is_continuous =
        plot->type == CHART_LINE || plot->type == CHART_AREA || plot->type == CHART_SCATTER;
    ColumnRole role;

    if (plot->x == NO_COLUMN)
        return plot->shape->rows > 1 ? AXIS_STEPS : AXIS_NAMES;
    role = plot->shape->columns[plot->x].role;
    if (role == COLUMN_PERIOD)
        return is_continuous && plot->measure_count > 0 ? find_time_axis(plot) : AXIS_STEPS;
    if (role == COLUMN_MEASURE || (role == COLUMN_KEY && is_continuous &&
                                   plot->shape->rows > MAX_BARS && plot->measure_count > 0))
        return AXIS_NUMBERS;
    return role == COLUMN_KEY && !plot->shape->columns[plot->x].is_id ? AXIS_STEPS : AXIS_NAMES;
}

/* Browsers agree only on ISO 8601, and read it as local time unless it says otherwise. */
static const char *
name_of_period(const Plot *plot, guint row)
{
    const Date *date = &plot->shape->columns[plot->x].dates[row];
    const char *cell = result_value(plot->shape->result, row, plot->x)->text;
    g_autoptr(GString) name = NULL;

    if (cell == NULL || date->year == 0 || date->month == 0 || date->is_swapped)
        return keep_name(plot, cell);
    name = g_string_new(NULL);
    if (date->month != date->last_month && strlen(cell) > 2)
        g_string_assign(name, cell);
    else if (date->month != date->last_month)
        g_string_printf(name, "%d-Q%d", date->year, date->last_month / 3);
    else
        g_string_printf(name, "%04d-%02d", date->year, date->month);
    if (date->day > 0)
        g_string_append_printf(name, "-%02d", date->day);
    if (date->minute > 1 || (plot->axis == AXIS_TIMES && date->day > 0))
        g_string_append_printf(name, "T%02d:%02d:%02d%s", MAX(date->minute - 1, 0) / 60,
                               MAX(date->minute - 1, 0) % 60, MAX(date->second - 1, 0),
                               plot->axis == AXIS_TIMES ? "Z" : "");
    return keep_name(plot, name->str);
}

static Point
place_row(const Plot *plot, guint row)
{
    const Shape *shape = plot->shape;
    g_autofree char *number = NULL;
    Point point = {.x = row};

    if (plot->series != NO_COLUMN)
        point.series = keep_name(plot, result_value(shape->result, row, plot->series)->text);
    if (plot->x == NO_COLUMN) {
        point.name = keep_name(plot, number = g_strdup_printf("%u", row + 1));
    } else if (plot->axis == AXIS_NUMBERS) {
        point.x = shape_number(shape, row, plot->x);
    } else if (shape->columns[plot->x].dates != NULL) {
        const gboolean is_null = result_value(shape->result, row, plot->x)->text == NULL;

        point.name = name_of_period(plot, row);
        point.x = is_null && plot->axis > AXIS_STEPS
                      ? NAN
                      : date_position(&shape->columns[plot->x].dates[row]);
    } else {
        point.name = keep_name(plot, result_value(shape->result, row, plot->x)->text);
        if (plot->axis == AXIS_STEPS && !isnan(shape_number(shape, row, plot->x)))
            point.x = shape_number(shape, row, plot->x);
    }
    return point;
}

/* Two customers of one name must not be stacked into one bar. */
static const char *
tell_apart(const Plot *plot, GHashTable *uses, const char *name)
{
    const guint count = GPOINTER_TO_UINT(g_hash_table_lookup(uses, name)) + 1;
    g_autofree char *numbered = count > 1 ? g_strdup_printf("%s (%u)", name, count) : NULL;

    g_hash_table_insert(uses, (char *)name, GUINT_TO_POINTER(count)); /* NOLINT(*int-to-ptr) */
    return numbered ? g_string_chunk_insert_const(plot->strings, numbered) : name;
}

static const char *
name_of_column(const Plot *plot, GHashTable *uses, guint column)
{
    return tell_apart(plot, uses,
                      keep_name(plot, askdb_query_column_name(plot->shape->result, column)));
}

static void
add_rows(Plot *plot)
{
    g_autoptr(GHashTable) uses = g_hash_table_new(NULL, NULL);
    const char *series[MAX_PLOTTED_MEASURES] = {NULL};

    for (guint i = 0; plot->measure_count > 1 && i < plot->measure_count; i++)
        series[i] = name_of_column(plot, uses, plot->measures[i]);
    g_hash_table_remove_all(uses);
    for (guint row = 0; row < plot->shape->rows; row++) {
        Point point = place_row(plot, row);

        if (plot->axis <= AXIS_STEPS && point.series == NULL)
            point.name = tell_apart(plot, uses, point.name);
        for (guint i = 0; i < plot->measure_count && !isnan(point.x); i++) {
            point.y = shape_number(plot->shape, row, plot->measures[i]);
            point.series = series[i] ? series[i] : point.series;
            g_array_append_val(plot->points, point);
        }
    }
}

static void
add_columns(Plot *plot)
{
    g_autoptr(GHashTable) uses = g_hash_table_new(NULL, NULL);

    for (guint column = 0; column < plot->shape->width; column++) {
        if (plot->shape->columns[column].role == COLUMN_MEASURE) {
            const Point point = {name_of_column(plot, uses, column), NULL, column,
                                 shape_number(plot->shape, 0, column)};

            g_array_append_val(plot->points, point);
        }
    }
}

/* Adds up the points of one name. */
static void
merge_names(Plot *plot)
{
    g_autoptr(GHashTable) firsts = g_hash_table_new(NULL, NULL);
    guint kept = 0;

    for (guint i = 0; i < plot->points->len; i++) {
        const Point point = *point_at(plot, i);
        Point *first = g_hash_table_lookup(firsts, point.name);

        if (first == NULL) {
            first = point_at(plot, kept++);
            *first = (Point){point.name, NULL, point.x};
            g_hash_table_insert(firsts, (char *)point.name, first);
        }
        first->y += isnan(point.y) ? 0 : point.y;
    }
    g_array_set_size(plot->points, kept);
}

static void
add_counts(Plot *plot)
{
    for (guint row = 0; row < plot->shape->rows; row++) {
        Point point = place_row(plot, row);

        point.y = 1;
        g_array_append_val(plot->points, point);
    }
    merge_names(plot);
}

/* Bins are 1, 2 or 5 times a power of ten wide. */
static void
add_bins(Plot *plot)
{
    const Shape *shape = plot->shape;
    const ColumnShape *column = &shape->columns[plot->measures[0]];
    const double lowest = shape_number(shape, column->summary.lowest, plot->measures[0]);
    const double highest = shape_number(shape, column->summary.highest, plot->measures[0]);
    const double bins = CLAMP(ceil(sqrt(column->summary.count)), 5, MAX_BINS);
    const double rough = MAX(highest / bins - lowest / bins, MAX(fabs(highest) * 1e-9, 1e-300));
    const double power = highest > lowest || fabs(highest) > 1e9 ? pow(10, floor(log10(rough))) : 1;
    double first;

    plot->bin_width = power * (rough <= power       ? 1
                               : rough <= 2 * power ? 2
                               : rough <= 5 * power ? 5
                                                    : 10);
    plot->bin_width = column->is_whole ? MAX(plot->bin_width, 1) : plot->bin_width;
    first = floor(lowest / plot->bin_width + 1e-9);
    for (guint row = 0; row < shape->rows; row++) {
        const double bin =
            floor(shape_number(shape, row, plot->measures[0]) / plot->bin_width + 1e-9) - first;

        if (!(bin >= 0 && bin <= 2 * MAX_BINS))
            continue;
        while (plot->points->len <= (guint)bin)
            g_array_append_vals(plot->points,
                                &(Point){.x = (first + plot->points->len) * plot->bin_width}, 1);
        point_at(plot, (guint)bin)->y++;
    }
}

static int
compare_places(const void *first, const void *second)
{
    return (((const Point *)first)->x > ((const Point *)second)->x) -
           (((const Point *)first)->x < ((const Point *)second)->x);
}

/* Largest first, and NULL last. */
static int
compare_sizes(const void *first, const void *second)
{
    const double one = fmax(((const Point *)first)->y, -INFINITY);
    const double two = fmax(((const Point *)second)->y, -INFINITY);

    return (one < two) - (one > two);
}

static int
compare_series(const void *first, const void *second)
{
    return g_strcmp0(((const Point *)first)->series, ((const Point *)second)->series);
}

static void
keep_first_names(Plot *plot, guint most)
{
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    guint kept = 0;

    for (guint i = 0; i < plot->points->len; i++) {
        if (g_hash_table_size(names) < most)
            g_hash_table_add(names, (char *)point_at(plot, i)->name);
        if (g_hash_table_contains(names, point_at(plot, i)->name))
            *point_at(plot, kept++) = *point_at(plot, i);
    }
    plot->left_out = plot->points->len - kept;
    g_array_set_size(plot->points, kept);
}

static void
merge_small_slices(Plot *plot)
{
    g_autofree char *name = NULL;

    merge_names(plot);
    if (plot->points->len <= MAX_SLICES)
        return;
    g_array_sort(plot->points, compare_sizes);
    name = g_strdup_printf("(%u others)", plot->points->len - MAX_SLICES + 1);
    for (guint i = MAX_SLICES - 1; i < plot->points->len; i++)
        point_at(plot, i)->name = keep_name(plot, name);
    merge_names(plot);
}

/* A line keeps the highest and lowest point of each stretch, so that no spike is lost. A scatter
 * plot keeps every so many, which keeps its density. */
static void
thin_out(Plot *plot)
{
    const guint count = plot->points->len;
    const guint stretch = 2 * (count / (MAX_POINTS - 2 * MAX_SERIES - 2) + 1);
    guint kept = 0;

    g_array_sort(plot->points, compare_series);
    for (guint start = 0, end; start < count; start = end) {
        guint low = start;
        guint high = start;

        for (end = start; end < MIN(start + stretch, count) &&
                          point_at(plot, end)->series == point_at(plot, start)->series;
             end++) {
            low = point_at(plot, end)->y < point_at(plot, low)->y ? end : low;
            high = point_at(plot, end)->y > point_at(plot, high)->y ? end : high;
        }
        if (plot->type == CHART_SCATTER) {
            low = start;
            high = (start + end) / 2;
        }
        *point_at(plot, kept++) = *point_at(plot, MIN(low, high));
        if (low != high)
            *point_at(plot, kept++) = *point_at(plot, MAX(low, high));
    }
    plot->left_out = count - kept;
    g_array_set_size(plot->points, kept);
    g_array_sort(plot->points, compare_places);
}

void
plot_fill(Plot *plot)
{
    const gboolean is_bars = plot->type == CHART_BAR || plot->type == CHART_GROUPED_BAR;

    plot->points = g_array_new(FALSE, FALSE, sizeof(Point));
    plot->strings = g_string_chunk_new(1024);
    plot->axis = plot->type == CHART_HISTOGRAM ? AXIS_NUMBERS : find_axis(plot);
    if (plot->type == CHART_HISTOGRAM)
        add_bins(plot);
    else if (plot->measure_count == 0)
        add_counts(plot);
    else if (plot->x == NO_COLUMN && plot->shape->rows == 1)
        add_columns(plot);
    else
        add_rows(plot);
    /* Bars that the statement ranked stay in its order. */
    if (plot->axis > AXIS_NAMES &&
        !(is_bars && text_contains_ignoring_case(plot->shape->result->sql, "limit")))
        g_array_sort(plot->points, compare_places);
    /* Where the statement gave no order, the bars that fit are the longest. */
    if (plot->type == CHART_BAR && plot->axis == AXIS_NAMES && plot->points->len > MAX_BARS &&
        !text_contains_ignoring_case(plot->shape->result->sql, "order by"))
        g_array_sort(plot->points, compare_sizes);
    if (plot->type == CHART_PIE)
        merge_small_slices(plot);
    else if (is_bars)
        keep_first_names(plot, plot->axis == AXIS_STEPS ? MAX_TIME_BARS : MAX_BARS);
    else if (plot->points->len > MAX_POINTS)
        thin_out(plot);
}

void
plot_clear(Plot *plot)
{
    g_clear_pointer(&plot->points, g_array_unref);
    g_clear_pointer(&plot->strings, g_string_chunk_free);
}
