/* chart.h: choose a chart from a result's types and shape, and write it as Vega-Lite. */
#pragma once

#include "base/result.h"

typedef enum {
    CHART_AUTOMATIC,
    CHART_NONE,
    CHART_BAR,
    CHART_GROUPED_BAR,
    CHART_LINE,
    CHART_AREA,
    CHART_PIE,
    CHART_SCATTER,
    CHART_HISTOGRAM,
} ChartType;

/* From "bar", "grouped_bar" and so on. Anything else, or NULL, gives CHART_AUTOMATIC. */
ChartType chart_type_named(const char *name);
/* A spec with its data inline, or NULL if there is nothing to draw. With CHART_AUTOMATIC, a type
 * that @question asks for is used. A type that would misstate the rows gives way to bars.
 * "usermeta" holds the type, and the names of the columns on each axis. */
char *chart_of_result(const AskdbQuery *result, const char *question, ChartType type);
/* That of the last of @queries which has one. */
char *chart_of_queries(const GPtrArray *queries, const char *question);
