#include "server/compat/plotly.h"

#include "base/text.h"
#include "report/plot.h"
#include "server/compat/objects.h"

#include <math.h>

#define MAX_TITLE_CHARACTERS 100

static const struct {
    const char *name;
    const char *members; /* of a trace */
} TYPES[] = {
    [CHART_BAR] = {"bar", "\"type\":\"bar\""},
    [CHART_GROUPED_BAR] = {"bar", "\"type\":\"bar\""},
    [CHART_LINE] = {"line", "\"type\":\"scatter\",\"mode\":\"lines+markers\""},
    [CHART_AREA] = {"area", "\"type\":\"scatter\",\"mode\":\"lines\",\"fill\":\"tozeroy\""},
    [CHART_PIE] = {"pie", "\"type\":\"pie\""},
    [CHART_SCATTER] = {"scatter", "\"type\":\"scatter\",\"mode\":\"markers\""},
    [CHART_HISTOGRAM] = {"histogram", "\"type\":\"histogram\",\"histfunc\":\"sum\""},
};

static gboolean
draw(Plot *plot, const char *question)
{
    plot_choose(plot, question, CHART_AUTOMATIC);
    if (plot->type == CHART_NONE)
        return FALSE;
    plot_fill(plot);
    return plot->points->len > 0;
}

const char *
plotly_find_type(const AskdbQuery *result, const char *question)
{
    const Shape *shape = shape_for(result);
    g_auto(Plot) plot = {shape};

    return draw(&plot, question) ? TYPES[plot.type].name : NULL;
}

/* Plotly reads tags, links among them, and entities in any text. "R&B" and "< 5" need no change. */
static void
emit_label(GString *json, const char *text)
{
    g_autoptr(GString) plain = g_string_new(NULL);
    const char *last_bracket = strrchr(text, '>');
    const char *last_semicolon = strrchr(text, ';');

    for (const char *at = text; *at != '\0'; at++) {
        if (*at == '<' && last_bracket != NULL && at < last_bracket)
            g_string_append(plain, "&lt;");
        else if (*at == '&' && last_semicolon != NULL && at < last_semicolon)
            g_string_append(plain, "&amp;");
        else
            g_string_append_c(plain, *at);
    }
    emit_string(json, plain->str);
}

static const Point *
point_at(const Plot *plot, guint index)
{
    return &g_array_index(plot->points, Point, index);
}

static void
emit_coordinates(GString *json, const Plot *plot, const char *series, gboolean is_x)
{
    const gboolean is_pie = plot->type == CHART_PIE;

    emit_key(json, is_x ? (is_pie ? "labels" : "x") : (is_pie ? "values" : "y"));
    g_string_append_c(json, '[');
    for (guint i = 0; i < plot->points->len; i++) {
        const Point *point = point_at(plot, i);

        if (g_strcmp0(point->series, series) != 0)
            continue;
        emit_separator(json);
        if (is_x && point->name != NULL)
            emit_label(json, point->name);
        else
            emit_double_or_null(json, is_x ? point->x + plot->bin_width / 2 : point->y);
    }
    g_string_append_c(json, ']');
}

/* A histogram's rows are in bins already, so each bin is given as one weighted point. */
static void
emit_trace(GString *json, const Plot *plot, const char *series)
{
    emit_separator(json);
    g_string_append(g_string_append_c(json, '{'), TYPES[plot->type].members);
    if (series != NULL)
        emit_label(g_string_append(json, ",\"name\":"), series);
    emit_coordinates(json, plot, series, TRUE);
    emit_coordinates(json, plot, series, FALSE);
    if (plot->type == CHART_HISTOGRAM) {
        emit_double_or_null(g_string_append(json, ",\"xbins\":{\"start\":"), point_at(plot, 0)->x);
        emit_double_or_null(g_string_append(json, ",\"size\":"), plot->bin_width);
        g_string_append_c(json, '}');
    }
    g_string_append_c(json, '}');
}

static void
emit_traces(GString *json, const Plot *plot)
{
    g_autoptr(GHashTable) drawn = g_hash_table_new(g_str_hash, g_str_equal);

    g_string_append(json, "\"data\":[");
    for (guint i = 0; i < plot->points->len; i++) {
        const char *series = point_at(plot, i)->series;

        if (g_hash_table_add(drawn, (char *)(series ? series : "")))
            emit_trace(json, plot, series);
    }
    g_string_append_c(json, ']');
}

/* Leaves the object open. */
static void
open_titled(GString *json, const char *key, const char *title)
{
    emit_key(json, key);
    emit_label(g_string_append(json, "{\"title\":{\"text\":"), title ? title : "");
    g_string_append_c(json, '}');
}

/* The question, and what the picture would otherwise hide. */
static char *
write_title(const Plot *plot, const char *question)
{
    g_autofree char *clipped = text_clip_line(question, MAX_TITLE_CHARACTERS);
    GString *title = g_string_new(clipped);

    if (plot->left_out > 0)
        g_string_append_printf(title, " (showing %u of %u values)", plot->points->len,
                               plot->points->len + plot->left_out);
    if (plot->shape->result->truncation != NULL)
        g_string_append_printf(title, " (cut after %u rows)", plot->shape->rows);
    if (plot->was_negative_pie)
        g_string_append(title, " (a pie cannot show negative values)");
    return g_string_free(title, FALSE);
}

/* Left to guess, Plotly would put a tick at the year 2025.5. */
static const char *
axis_type(const Plot *plot)
{
    if (plot->axis == AXIS_NUMBERS)
        return "linear";
    return plot->axis <= AXIS_STEPS ? "category" : "date";
}

static void
emit_plot(GString *json, const Plot *plot, const char *question)
{
    g_auto(GStrv) keys = objects_keys(plot->shape->result);
    g_autofree char *title = write_title(plot, question);
    const gboolean is_histogram = plot->type == CHART_HISTOGRAM;
    const gboolean is_counted = is_histogram || plot->measure_count == 0;
    const guint x_column = is_histogram ? plot->measures[0] : plot->x;
    const char *x = x_column == NO_COLUMN ? NULL : keys[x_column];
    const char *y = is_counted ? NULL : keys[plot->measures[0]];
    const gboolean is_one_measure = plot->measure_count == 1 && (x || plot->shape->rows > 1);

    g_string_append(json, "{\"spec\":{\"required\":true");
    emit_string_member(json, "chart_type", TYPES[plot->type].name);
    emit_string_member(json, "x_column", x);
    emit_string_member(json, "y_column", y);
    emit_string_member(json, "title", title);
    emit_traces(g_string_append(json, "},\"chart_data\":{"), plot);
    open_titled(json, "layout", title);
    if (plot->type != CHART_PIE) {
        open_titled(json, "xaxis", x);
        emit_string_member(json, "type", axis_type(plot));
        open_titled(g_string_append_c(json, '}'), "yaxis",
                    is_counted ? "rows" : (is_one_measure ? y : NULL));
        g_string_append_c(json, '}');
    }
    g_string_append(json, "}}}");
}

void
plotly_emit_chart(GString *json, const AskdbQuery *result, const char *question)
{
    const Shape *shape = result ? shape_for(result) : NULL;
    g_auto(Plot) plot = {shape};

    emit_key(json, "chart");
    if (shape != NULL && draw(&plot, question))
        emit_plot(json, &plot, question);
    else
        g_string_append(json, "{\"required\":false}");
}
