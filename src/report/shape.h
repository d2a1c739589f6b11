/* shape.h: what each column of a result is for, and its statistics.
 *
 * It is told from the values, the names and the statement's GROUP BY, with no catalog, so it
 * holds for any rows. */
#pragma once

#include "base/result.h"
#include "report/dates.h"

#define NO_COLUMN G_MAXUINT
/* Statistics are given for so many measures. */
#define MAX_SUMMARIES 20
#define MAX_OUTLIERS_TOLD 3

typedef enum {
    COLUMN_EMPTY, /* nothing but NULL */
    COLUMN_MEASURE,
    COLUMN_KEY, /* a number that names a row or a group */
    COLUMN_PERIOD,
    COLUMN_LABEL,
} ColumnRole;

/* Over the finite numbers of a measure. */
typedef struct {
    guint count;
    double total, mean, median;
    guint lowest, highest;           /* rows */
    double lower_fence, upper_fence; /* beyond these a value is an outlier */
} Summary;

typedef struct {
    ColumnRole role;
    Words *name;
    Cues cues; /* of the name */
    gboolean is_whole;
    gboolean is_id;
    gboolean is_additive; /* its total means something */
    Date *dates;          /* of a period, for each row */
    Summary summary;
    /* The rows of the numbers that a digest picks out: the lowest, the highest, then outliers. */
    guint told[2 + MAX_OUTLIERS_TOLD];
    guint told_count;
} ColumnShape;

typedef struct {
    const AskdbQuery *result;
    guint rows, width;
    ColumnShape *columns;
    guint period;    /* the column of the time axis, or NO_COLUMN */
    guint label;     /* the column that best names a row, or NO_COLUMN */
    guint *timeline; /* the rows that have a period, earliest first, if no two share one */
    guint timeline_length;
} Shape;

/* Worked out at the first call, from any thread, and kept by @result, which must not change after.
 */
const Shape *shape_for(const AskdbQuery *result);

/* NAN unless the cell is a finite number. */
double shape_number(const Shape *shape, guint row, guint column);
gboolean shape_is_outlier(const Shape *shape, guint row, guint column);
/* The first column of @role at or after @start, or NO_COLUMN. */
guint shape_find(const Shape *shape, ColumnRole role, guint start);
/* NULL is a value too. */
guint shape_count_distinct(const Shape *shape, guint column);
