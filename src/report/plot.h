/* plot.h: a chart before it is written: its type, its columns and its points. */
#pragma once

#include "report/chart.h"
#include "report/shape.h"

#define MAX_PLOTTED_MEASURES 4
#define MAX_SERIES 10
#define MAX_BARS 30

typedef enum {
    AXIS_NAMES,
    AXIS_STEPS, /* names that have an order, such as years */
    AXIS_MONTHS,
    AXIS_DAYS,
    AXIS_TIMES,
    AXIS_NUMBERS,
} Axis;

typedef struct {
    const char *name;   /* its place on the axis, unless that is of numbers */
    const char *series; /* or NULL */
    double x;           /* its number, its time, or where its bin starts */
    double y;
} Point;

typedef struct {
    const Shape *shape;
    ChartType type;
    guint x;      /* NO_COLUMN when the columns' names, or the rows' numbers, stand there */
    guint series; /* or NO_COLUMN */
    guint measures[MAX_PLOTTED_MEASURES]; /* with none, rows are counted */
    guint measure_count;

    Axis axis;
    GArray *points;
    GStringChunk *strings;
    double bin_width;
    guint left_out; /* points */
    gboolean was_negative_pie;
} Plot;

/* chart_choice.c: sets the type and the columns. */
void plot_choose(Plot *plot, const char *question, ChartType wanted);
/* chart_points.c: sets the rest. */
void plot_fill(Plot *plot);
void plot_clear(Plot *plot);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plot, plot_clear)
